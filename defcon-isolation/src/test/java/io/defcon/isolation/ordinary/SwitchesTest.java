package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

class SwitchesTest extends Feature {
  @Test
  void stringAndNumberSwitchesChooseTheSameCase() throws Exception {
    assertUnchanged(
        "",
        """
        for (String word : List.of("Aa", "BB", "other")) {
          say(switch (word) { case "Aa" -> 1; case "BB" -> { yield 2; } default -> 3; });
        }
        outer: for (int i = 0; i < 9; i++) {
          switch (i * i) { case 0: case 1: continue; case 4: say("four"); case 9: say("falls"); break; default: break outer; }
        }
        """);
  }

  @Test
  @EnabledForJreRange(minVersion = 21)
  void patternSwitchesChooseTheSameCase() throws Exception {
    assertUnchanged(
        """
        sealed interface Signal {} record Enter(Side side, int size) implements Signal {}
        enum Side implements Signal { BUY, SELL }
        """,
        """
        for (Signal signal : Arrays.<Signal>asList(new Enter(Side.BUY, 5), new Enter(Side.SELL, 50), Side.BUY, Side.SELL, null)) {
          say(switch (signal) {
            case null -> "none";
            case Enter(Side side, int size) when size > 10 -> "big " + side;
            case Enter enter -> enter;
            case Side.BUY -> "buy";
            case Side other -> switch (other) { case BUY -> 1; case Side s when s.ordinal() > 0 -> 2; default -> 3; };
          });
        }
        """);
  }
}
