package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class MathTest extends Feature {
  @Test
  void mathAndTheBoxedNumbersWork() throws Exception {
    assertUnchanged(
        "",
        """
        say(Math.log(2), Math.exp(1), Math.pow(2, 0.5), Math.sin(1), Math.atan2(1, 2), Math.tanh(0.5), Math.cbrt(9), Math.hypot(3, 4), StrictMath.log1p(0.1), Math.fma(2.0, 3, 4));
        say(Math.round(-2.5), Math.floorMod(-7, 3), tried(() -> Math.addExact(Integer.MAX_VALUE, 1)), Math.ulp(1f), Math.random() < 1);
        say(Double.parseDouble("1e-3"), Double.toHexString(0.1), Long.toBinaryString(5), Integer.valueOf(5) == Integer.valueOf(5), Character.isLetter('a'));
        """);
  }
}
