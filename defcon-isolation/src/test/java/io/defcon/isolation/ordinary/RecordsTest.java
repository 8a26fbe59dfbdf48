package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class RecordsTest extends Feature {
  @Test
  void recordsKeepTheirGeneratedMethods() throws Exception {
    assertUnchanged(
        """
        record Quote(String symbol, double price, List<Integer> sizes) implements Comparable<Quote> {
          static int made;
          Quote { if (price < 0) throw new IllegalArgumentException("negative"); made++; }
          Quote(String symbol) { this(symbol, 1, List.of()); }
          public int compareTo(Quote other) { return symbol.compareTo(other.symbol); }
        }
        record Pair<A, B>(A first, B second) {}
        """,
        """
        record Local(long n) {}
        Quote quote = new Quote("BAC", 13.8, List.of(1, 2));
        say(quote, quote.hashCode(), quote.equals(new Quote("BAC")), new Pair<>(quote, new Local(3)));
        say(tried(() -> new Quote("AIG", -1, null)), Quote.made, new TreeSet<>(Set.of(quote, new Quote("A"))));
        """);
  }

  @Test
  void componentsOfEveryTypeCountAsTheyDoOutside() throws Exception {
    assertUnchanged(
        """
        record All(boolean z, byte b, short s, char c, int i, long j, float f, double d, String text) {}
        record Empty() {} record Letters(char[] all) {}
        static All all(long j, double d, String text) { return new All(true, (byte) -1, (short) 2, 'c', 4, j, 0.5f, d, text); }
        """,
        """
        All first = all(5, Double.NaN, null);
        for (Object other : Arrays.asList(first, all(5, Double.NaN, null), all(1L << 40, Double.NaN, null), all(5, -0.0, null), all(5, Double.NaN, "t"), new Empty(), null)) {
          say(other, Objects.hashCode(other), first.equals(other));
        }
        say(all(5, 0.0, "").equals(all(5, -0.0, "")), new Empty().equals(new Empty()), new Letters(new char[1]).toString().startsWith("Letters[all=[C@"));
        """);
  }
}
