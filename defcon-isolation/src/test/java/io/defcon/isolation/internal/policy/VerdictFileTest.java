package io.defcon.isolation.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerdictFileTest {
  private static final String HEAD = "defcon-verdicts 1\njdk 17\n";

  @Test
  void anExactSignatureOutranksANameAndTheUnlistedHasNoVerdict() {
    Verdicts verdicts =
        VerdictParser.parse(
            "f",
            HEAD
                + "class a.B\n allow f\n deny f(I)V | why | instead | f > g\nadvice a. | far | x\nadvice a.B#g | near | y");
    assertThat(verdicts.find(new Member("a/B", "f", "()V"))).isEqualTo(Verdict.ALLOWED);
    assertThat(verdicts.find(new Member("a/B", "f", "(I)V")))
        .isEqualTo(new Verdict(Verdict.Kind.DENY, "why", "instead", List.of("f", "g")));
    assertThat(verdicts.find(new Member("a/B", "g", "()V"))).isNull();
    assertThat(verdicts.unlisted("a/B", "g").reason()).isEqualTo("near");
    assertThat(verdicts.release()).isEqualTo(17);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "permit f",
        "allow f(",
        "allow f f",
        "deny f",
        "intercept f",
        "class a.B",
        "class a.C open",
        "jdk new",
        "allow"
      })
  void aMistakeIsReportedWithItsLine(String line) {
    assertThatThrownBy(() -> VerdictParser.parse("f", HEAD + "class a.B\n" + line))
        .hasMessageStartingWith("f:4: ");
  }

  @Test
  void anotherVersionOfTheFormatIsRefused() {
    assertThatThrownBy(() -> VerdictParser.parse("f", "defcon-verdicts 2\njdk 17"))
        .hasMessageStartingWith("f:1: ");
  }

  @Test
  void aFileShipsForEachSupportedRelease() {
    assertThat(Verdicts.SHIPPED)
        .allMatch(release -> Verdicts.shipped(release).orElseThrow().release() == release);
    assertThat(Verdicts.shipped(18)).isEmpty();
  }
}
