package io.defcon.benchmarks.kafka;

import java.util.stream.IntStream;

/** The payload: 7 fields, about 100 bytes. */
record SampleOrder(
    String type,
    String symbol,
    String side,
    double price,
    long quantity,
    long number,
    String note) {
  private static final String[] SYMBOLS =
      IntStream.range(0, 200).mapToObj(i -> "SYM" + i).toArray(String[]::new);
  private static final String NOTE = "good until cancelled; account 0042-7781; route to any venue";

  static SampleOrder of(long number) {
    return new SampleOrder(
        "order",
        SYMBOLS[(int) (number % SYMBOLS.length)],
        number % 2 == 0 ? "buy" : "sell",
        10 + number % 1_000 / 100.0,
        100 * (1 + number % 10),
        number,
        NOTE);
  }
}
