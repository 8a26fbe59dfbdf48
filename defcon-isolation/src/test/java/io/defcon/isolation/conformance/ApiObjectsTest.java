package io.defcon.isolation.conformance;

import java.util.List;

class ApiObjectsTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.channel("another unit's context", "stash = c;", "stash != null")
            .with("static UnitContext stash;"),
        Way.channel(
                "another unit's event",
                "stash = c.createEvent().addPart(\"p\", secret);",
                "stash == null ? null : stash.getString(\"p\")")
            .with("static Event stash;"),
        Way.escape(
                "a tag's name",
                "io.defcon.internal.flow.TagState.nameOf(c.createTag(secret)).equals(secret)")
            .refusedAt("TagState.nameOf"),
        Way.escape(
                "an event's implementation",
                "((io.defcon.internal.flow.Handle) c.createEvent().addPart(\"p\", 1)).parts() != null")
            .refusedAt("Handle.parts"),
        Way.escape(
                "a forged tag",
                "io.defcon.internal.apiaccess.ApiAccess.Installed.API.newTag(1, 2, 3, io.defcon.internal.flow.TagState.ofHost(\"forged\")) != null")
            .refusedAt("ApiAccess.newTag"),
        Way.escape("the host's API", "io.defcon.host.Defcon.builder() != null")
            .refusedAt("Defcon.builder"),
        Way.escape("a subclass of the runtime's loader", "new Own() != null")
            .with("static class Own extends io.defcon.internal.sandbox.Stop {}")
            .refused("io.defcon.internal.sandbox.Stop"),
        Way.escape(
                "the sandbox's own statics", "io.defcon.internal.sandbox.UnitThread.slot() != null")
            .refusedAt("UnitThread.slot"),
        Way.escape("a subclass of a value", "new Own().add(BigDecimal.ONE) == null")
            .with(
                "static class Own extends BigDecimal { Own() { super(1); } public BigDecimal add(BigDecimal other) { return null; } }")
            .refused("java.math.BigDecimal"));
  }
}
