package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class TextBlocksTest extends Feature {
  @Test
  void aTextBlockKeepsItsLayout() throws Exception {
    assertUnchanged(
        "",
        """
        String block = \"""
            {"symbol": "%s",
              "price": 13}
            \""";
        say(block.formatted("BAC"), block.lines().count(), block.indent(2).stripIndent(), "a\\\\tb".translateEscapes().length());
        """);
  }
}
