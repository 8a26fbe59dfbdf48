package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class StringConcatenationTest extends Feature {
  @Test
  void everyKindOfOperandIsJoined() throws Exception {
    assertUnchanged(
        "",
        """
        Object nothing = null; char letter = 'x'; long big = 1L << 40; float small = 0.1f; String text = "";
        for (int i = 0; i < 3; i++) text += i;
        say("a" + 1 + letter + big + small + 2.5e-9 + nothing + true + List.of(text) + "\\1\\2");
        say(new StringBuilder(text).insert(0, 7).reverse().append(1.5), new StringBuffer("b").append('c'), String.join("-", "a", "b"), "ab".repeat(2));
        """);
  }

  @Test
  void internedStringsAreTheLiterals() throws Exception {
    assertUnchanged(
        "",
        """
        say(new String("ab").intern() == "ab", new String(new char[] {'q', 'z'}).intern() == new String(new char[] {'q', 'z'}).intern());
        """);
  }
}
