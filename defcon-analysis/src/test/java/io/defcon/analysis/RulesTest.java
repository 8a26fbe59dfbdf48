package io.defcon.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.analysis.rules.Rules;
import io.defcon.analysis.rules.Verb;
import io.defcon.isolation.internal.policy.Member;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
  private static final Member SUBJECT = new Member("a/B", "f", "(I)V");

  private static Rules rules(String text) {
    return new Rules(Map.of("r", "defcon-rules 1\n" + text), 21);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.B | true", "a.*#f(I | true", "a.{A,B}#{f,g} | true", "a.B@21+ | true",
            "a.B@17-21 | true",
        "a.B#f(J | false", "*#f | false", "a.B@17 | false", "a.B@25+ | false",
            "a.B from c.D | false"
      })
  void aNameMatchesWhatItSays(String name, boolean matches) {
    assertThat(rules("native " + name + "\n > why").say(Verb.NATIVE, SUBJECT)).isEqualTo(matches);
  }

  @Test
  void aRuleForSomeCallersHoldsForThoseAlone() {
    Rules rules = rules("trust a.B from c.D#g\n > why");
    assertThat(rules.find(Verb.TRUST, SUBJECT, new Member("c/D", "g", "()V")).reason())
        .isEqualTo("why");
    assertThat(rules.find(Verb.TRUST, SUBJECT, new Member("c/D", "h", "()V"))).isNull();
  }

  @Test
  void eachNameThatMatchedNothingIsReportedWithItsLine() {
    Rules rules = rules("native a.B a.Old@17\n  a.Typo\n > why\n\nlock a.B\n > why");
    assertThat(rules.say(Verb.NATIVE, SUBJECT)).isTrue();
    assertThat(rules.unusedByAnalysis())
        .extracting(line -> line.replaceFirst(" matches nothing.*", ""))
        .containsExactly("r:2: a.Typo", "r:6: a.B");
  }

  @ParameterizedTest
  @CsvSource({
    "native a.B, has no reason",
    "native a.B\\n\\nlock a.B\\n > why, has no reason",
    "permit a.B\\n > why, is not one of",
    "native a/B\\n > why, is not a class",
    "deny a.B\\n > why, what to use instead",
    "native a.{B\\n > why, stray brace",
    "native a.\u001b[2J\\n > why, a.\\u001b[2J"
  })
  void aMistakeIsReportedWithItsLine(String text, String message) {
    assertThatThrownBy(() -> rules(text.replace("\\n", "\n")))
        .hasMessageStartingWith("r:2: ")
        .hasMessageContaining(message);
  }

  @Test
  void manyStarsOrChoicesCannotMakeMatchingEndless() {
    Rules stars = rules("native " + "*a".repeat(100) + "b\n > why");
    assertThat(stars.say(Verb.NATIVE, new Member("a".repeat(300), "f", "()V"))).isFalse();
    assertThatThrownBy(() -> rules("native " + "{a,a}".repeat(90) + "\n > why"))
        .hasMessageContaining("over 256 choices");
    assertThatThrownBy(() -> rules("native " + "{".repeat(100_000) + "\n > why"))
        .hasMessageContaining("over 500 characters");
  }
}
