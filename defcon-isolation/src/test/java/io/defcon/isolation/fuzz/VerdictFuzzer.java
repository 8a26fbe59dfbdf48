package io.defcon.isolation.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.policy.Verdicts;
import java.nio.charset.StandardCharsets;

/** A verdict file is refused with its line, or gives a verdict only on what it names. */
public final class VerdictFuzzer {
  private VerdictFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, StandardCharsets.UTF_8);
    Verdicts verdicts;
    try {
      verdicts = Verdicts.parse("file", text);
    } catch (IllegalArgumentException e) {
      assertThat(e.getMessage()).matches("file:\\d+: \\P{Cc}+");
      return;
    }
    for (String type : verdicts.classes()) {
      verdicts.members(type).keySet().forEach(member -> assertThat(text).contains(member));
      assertThat(verdicts.find(new Member(type, "not a name", "()V"))).isNull();
      assertThat(verdicts.unlisted(type, "other").kind()).isEqualTo(Verdict.Kind.DENY);
    }
    verdicts
        .intercepted()
        .forEach(
            member -> assertThat(verdicts.find(member).kind()).isEqualTo(Verdict.Kind.INTERCEPT));
    assertThat(verdicts.isOfRunningBuild() && !text.contains("build")).isFalse();
  }
}
