package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class BigNumbersTest extends Feature {
  @Test
  void bigDecimalIsExact() throws Exception {
    assertUnchanged(
        "",
        """
        BigDecimal price = new BigDecimal("13.80");
        say(price.multiply(BigDecimal.valueOf(3)).setScale(1, RoundingMode.HALF_EVEN), price.divide(new BigDecimal(7), MathContext.DECIMAL64), price.pow(3), price.sqrt(MathContext.DECIMAL32));
        say(price.stripTrailingZeros().toPlainString(), price.toBigInteger(), price.setScale(400).precision(), tried(() -> price.setScale(0)), tried(() -> price.divide(new BigDecimal(7))));
        """);
  }

  @Test
  void bigIntegerIsExact() throws Exception {
    assertUnchanged(
        "",
        """
        BigInteger big = BigInteger.valueOf(3).pow(20_000);
        say(big.multiply(big).bitLength(), big.toString().length(), big.shiftLeft(70).mod(BigInteger.valueOf(97)), big.gcd(BigInteger.valueOf(81)));
        say(BigInteger.TWO.modPow(big, BigInteger.valueOf(101)), new BigInteger("ff", 16).sqrt(), new BigInteger(20, new Random(1)));
        """);
  }
}
