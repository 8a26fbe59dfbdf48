package io.defcon.benchmarks.logic;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The broker's rule: a buyer and a seller of one symbol trade, oldest first.
 *
 * @param <O> what identifies an order
 */
public final class OrderMatcher<O> {
  private static final class Waiting<O> {
    final Deque<O> orders = new ArrayDeque<>();
    boolean buying;
  }

  private final Map<String, Waiting<O>> bySymbol = new HashMap<>();

  /** The order that this one trades with, or null if it has to wait. */
  public @Nullable O match(String symbol, boolean buying, O order) {
    Waiting<O> waiting = bySymbol.computeIfAbsent(symbol, key -> new Waiting<>());
    if (!waiting.orders.isEmpty() && waiting.buying != buying) {
      return waiting.orders.poll();
    }
    waiting.buying = buying;
    waiting.orders.add(order);
    return null;
  }
}
