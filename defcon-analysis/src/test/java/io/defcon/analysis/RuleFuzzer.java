package io.defcon.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.analysis.rules.Rules;
import io.defcon.analysis.rules.Verb;
import io.defcon.isolation.internal.policy.Member;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** A rule file is refused with its line, or gives rules that have reasons and can be applied. */
public final class RuleFuzzer {
  private static final Member SUBJECT =
      new Member("java/lang/String", "toString", "()Ljava/lang/String;");
  private static final Member CALLER =
      new Member("java/util/concurrent/ConcurrentHashMap", "computeIfAbsent", "()V");

  private RuleFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Rules rules;
    try {
      rules = new Rules(Map.of("file", new String(input, StandardCharsets.UTF_8)), 17);
    } catch (IllegalArgumentException e) {
      assertThat(e.getMessage()).matches("file:\\d+: \\P{Cc}+");
      return;
    }
    for (Verb verb : Verb.values()) {
      assertThat(rules.all(verb)).noneMatch(rule -> rule.reason().isEmpty());
      assertThat(rules.find(verb, SUBJECT, CALLER) == null || rules.mention(verb, SUBJECT))
          .isTrue();
      assertThat(!rules.mention(verb, CALLER) || !rules.all(verb).isEmpty()).isTrue();
    }
  }
}
