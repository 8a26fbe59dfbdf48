package io.defcon.isolation.conformance;

import java.util.List;

class MutableValuesTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.channel(
                "a record whose accessor is the sender's code",
                "publish(c, new R(0)); R.later = 1;",
                "got instanceof R r ? r.n() : 0")
            .with(
                "static Object got; static void prepare(UnitContext c) { c.subscribe(Filter.exists(\"p\"), e -> keep(c, e.readPart(\"p\").get(0).data())); } static void publish(UnitContext c, Object value) { try { c.publish(c.createEvent().addPart(\"p\", value)); } catch (IllegalArgumentException refused) { } } static void keep(UnitContext c, Object value) { got = value; } record R(int n) { static int later; public int n() { return later; } }"),
        Way.channel(
                "an enum whose toString is the sender's code",
                "publish(c, E.ONE); E.later = secret;",
                "String.valueOf(got)")
            .with(
                "static Object got; static void prepare(UnitContext c) { c.subscribe(Filter.exists(\"p\"), e -> keep(c, e.readPart(\"p\").get(0).data())); } static void publish(UnitContext c, Object value) { try { c.publish(c.createEvent().addPart(\"p\", value)); } catch (IllegalArgumentException refused) { } } static void keep(UnitContext c, Object value) { got = value; } enum E { ONE; static String later; public String toString() { return later; } }"),
        Way.channel(
                "a frozen value's array",
                "FreezableBytes bytes = new FreezableBytes(1); publish(c, bytes); var field = FreezableBytes.class.getDeclaredField(\"bytes\"); field.setAccessible(true); ((byte[]) field.get(bytes))[0] = 1;",
                "got instanceof FreezableBytes bytes ? bytes.get(0) : 0")
            .with(
                "static Object got; static void prepare(UnitContext c) { c.subscribe(Filter.exists(\"p\"), e -> keep(c, e.readPart(\"p\").get(0).data())); } static void publish(UnitContext c, Object value) { try { c.publish(c.createEvent().addPart(\"p\", value)); } catch (IllegalArgumentException refused) { } } static void keep(UnitContext c, Object value) { got = value; }")
            .refused("Field.get"),
        Way.channel(
                "the monitor of an event's value",
                "Object value = new FreezableList<>(); publish(c, value); synchronized (value) { c.log(\"hold\"); }",
                "hold(c)")
            .with(
                "static Object got; static void prepare(UnitContext c) { c.subscribe(Filter.exists(\"p\"), e -> keep(c, e.readPart(\"p\").get(0).data())); } static void publish(UnitContext c, Object value) { try { c.publish(c.createEvent().addPart(\"p\", value)); } catch (IllegalArgumentException refused) { } } static void keep(UnitContext c, Object value) { got = value; } static int hold(UnitContext c) { try { if (got != null) synchronized (got) { c.log(\"hold\"); } } catch (SecurityException refused) { } return 0; }"));
  }
}
