package io.defcon.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.UnitSpec;
import io.defcon.isolation.testing.SandboxTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A host can pass a verdict file of its own, as it must on a JDK for which none ships. */
class OwnVerdictsTest extends SandboxTest {
  private static final int RELEASE = Runtime.version().feature();

  private Sandbox.Builder with(String text) throws IOException {
    return Sandbox.builder().verdicts(Files.writeString(folder.resolve("own.verdicts"), text));
  }

  @Test
  void theFileDecidesWhatUnitsMayCallEvenIfWindowsHasSavedIt() throws IOException {
    String shipped =
        Files.readString(
            Path.of("src/main/resources/io/defcon/isolation/internal/policy")
                .resolve("jdk-" + RELEASE + ".verdicts"));
    String stricter = shipped.replace("class java.util.BitSet\n", "class java.util.Other\n");
    Sandbox sandbox = with("\uFEFF" + stricter.replace("\n", "\r\n")).build();

    UnitJar plain = sandbox.load(jar("", "c.log(\"\" + (Math.random() < 1));"));
    assertThat(run(0, UnitSpec.of(plain.unitClass("acme.Main")), 1, false)).containsExactly("true");
    Path bits = jar("", "new BitSet();");
    assertThatThrownBy(() -> sandbox.load(bits)).hasMessageContaining("BitSet");
  }

  @Test
  void aFileForAnotherReleaseIsRefusedWithTheCommandThatMakesOne() {
    assertThatThrownBy(() -> with("defcon-verdicts 1\njdk " + (RELEASE + 1)).build())
        .isInstanceOf(UnitRejectedException.class)
        .hasMessageContainingAll("JDK " + RELEASE, "bin/analyse generate");
  }
}
