package io.defcon.isolation.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.isolation.internal.verify.ClassPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.tree.ClassNode;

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
        .isEqualTo(new Verdict(Verdict.Kind.DENY, "why (through f > g)", "instead"));
    assertThat(verdicts.find(new Member("a/B", "g", "()V"))).isNull();
    assertThat(verdicts.unlisted("a/B", "g").reason()).isEqualTo("near");
    assertThat(List.of(verdicts.covers(17), verdicts.covers(18))).containsExactly(true, false);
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

  /** On the newest JDK covered, since the file also lists what the older ones lack. */
  @Test
  @org.junit.jupiter.api.condition.EnabledForJreRange(minVersion = 25)
  void everyListedMemberIsDeclaredByItsClass() {
    ClassPool jdk = new ClassPool(Map.of(), Map.of());
    Verdicts.shipped()
        .classes
        .forEach(
            (name, entry) -> {
              ClassNode type = jdk.find(name);
              List<String> declared = new ArrayList<>();
              type.methods.forEach(
                  method -> declared.addAll(List.of(method.name, method.name + method.desc)));
              type.fields.forEach(
                  field -> declared.addAll(List.of(field.name, field.name + ":" + field.desc)));
              assertThat(entry.members().keySet()).as(name).isSubsetOf(declared);
            });
  }
}
