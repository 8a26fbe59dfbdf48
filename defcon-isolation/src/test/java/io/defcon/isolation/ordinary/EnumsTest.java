package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class EnumsTest extends Feature {
  @Test
  void plainEnumsWorkInTheJdksCollections() throws Exception {
    assertUnchanged(
        """
        enum Side {
          BUY(1, "b") { int flip() { return -sign; } }, SELL(-1, "s");
          static final Map<String, Side> BY_CODE = new HashMap<>();
          static { for (Side side : values()) BY_CODE.put(side.code, side); }
          final int sign; final String code;
          Side(int sign, String code) { this.sign = sign; this.code = code; }
          int flip() { return 1; }
        }
        """,
        """
        Map<Side, Integer> map = new EnumMap<>(Side.class);
        map.put(Side.valueOf("SELL"), 1);
        say(map, EnumSet.allOf(Side.class), EnumSet.complementOf(EnumSet.of(Side.BUY)), Side.values());
        say(Side.BUY.flip(), Side.BY_CODE.get("s"), Side.BUY.getDeclaringClass(), Side.class.getEnumConstants());
        say(tried(() -> Side.valueOf("HOLD")), Enum.valueOf(Side.class, "BUY").compareTo(Side.SELL));
        switch (Side.SELL) { case BUY: say(1); break; default: say(2); }
        say(switch (DayOfWeek.MONDAY) { case MONDAY -> 1; default -> 2; }, switch (Privilege.ADD) { case ADD -> 1; default -> 2; });
        """);
  }

  @Test
  void enumsWithStateWorkToo() throws Exception {
    assertUnchanged(
        """
        enum Counter implements IntSupplier {
          ONE(new ArrayList<>()), TWO(null);
          private int n; final List<Integer> seen;
          Counter(List<Integer> seen) { this.seen = seen; }
          public int getAsInt() { seen.add(++n); return n; }
        }
        """,
        """
        say(Counter.ONE.getAsInt(), Counter.valueOf("ONE").getAsInt(), EnumSet.allOf(Counter.class), Counter.ONE.seen);
        """);
  }
}
