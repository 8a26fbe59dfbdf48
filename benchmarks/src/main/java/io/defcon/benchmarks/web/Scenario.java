package io.defcon.benchmarks.web;

import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Trucks, each with a publication that matches its own subscriptions and no others. The trucks are
 * dealt out to the customers in turn, and each publication is for its customer alone.
 *
 * @param fanOut how many subscriptions each truck has
 */
record Scenario(String title, int subscriptions, int customers, int fanOut) {
  static final int ATTRIBUTES = 40;

  /** Each attribute has this many bands, and a subscription asks for one band of each. */
  private static final int BANDS = 10;

  private static final int BAND_WIDTH = 100;

  int trucks() {
    return subscriptions / fanOut;
  }

  int customerOf(int truck) {
    return truck % customers;
  }

  /** No constraint names the truck, so there is no one value by which to look a match up. */
  String subscription(int truck) {
    int[] bands = bands(truck);
    return IntStream.range(0, ATTRIBUTES)
        .mapToObj(
            i ->
                "{\"key\":\"a%d\",\"op\":\"ge\",\"val\":%d},{\"key\":\"a%d\",\"op\":\"lt\",\"val\":%d}"
                    .formatted(i, bands[i] * BAND_WIDTH, i, (bands[i] + 1) * BAND_WIDTH))
        .collect(Collectors.joining(",", "[", "]"));
  }

  String publication(int truck) {
    int[] bands = bands(truck);
    return IntStream.range(0, ATTRIBUTES)
        .mapToObj(i -> "\"a" + i + "\":" + (bands[i] * BAND_WIDTH + i) + (i % 2 == 0 ? "" : ".25"))
        .collect(
            Collectors.joining(",", "{\"id\":\"truck-" + truck + "\",\"cargo\":\"tea\",", "}"));
  }

  /** One for each truck, and one that hides the cargo from every customer. */
  String policies() {
    return IntStream.range(0, trucks())
        .mapToObj(
            truck ->
                "\"t%d\":{\"audience\":\"c%d\",\"constraints\":[{\"key\":\"id\",\"op\":\"eq\",\"val\":\"truck-%d\"}]}"
                    .formatted(truck, customerOf(truck), truck))
        .collect(
            Collectors.joining(
                ",",
                "{\"policies\":{\"cargo\":{\"audience\":\"customs\",\"constraints\":[],\"fields\":[\"cargo\"]},",
                "}}"));
  }

  private static int[] bands(int truck) {
    return new SplittableRandom(truck).ints(ATTRIBUTES, 0, BANDS).toArray();
  }
}
