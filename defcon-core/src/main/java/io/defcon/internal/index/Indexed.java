package io.defcon.internal.index;

import io.defcon.internal.selector.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A subscription, as the index sees it. Its fields are the worker's. */
public abstract non-sealed class Indexed extends Group {
  final @Nullable Reader reader;

  /** Its place among the worker's subscriptions, from 1; 0 while it is not in the index. */
  long order;

  List<Node> nodes = List.of();

  /**
   * The index may swap it for one that is the same, so that a neighbour's answer can be used again.
   */
  protected Condition condition;

  /** Takes a null reader for a subscription that can match parts its owner cannot see. */
  protected Indexed(@Nullable Reader reader, Condition condition) {
    this.condition = condition;
    this.reader = reader;
  }

  /** Its place among the worker's subscriptions. */
  public final long order() {
    return order;
  }

  /** Reads what a delivery would, to have it in the processor's cache. The result means nothing. */
  public int touch() {
    return 0;
  }
}
