package io.defcon.internal.index;

import io.defcon.EventHandler;
import io.defcon.Tag;
import io.defcon.internal.flow.Subscriber;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.spec.OptionData;
import org.jspecify.annotations.Nullable;

/** A subscription, as the index sees it. Its fields are the worker's. */
public abstract class Indexed extends Subscriber {
  static final Node[] NOWHERE = {};

  Node[] nodes = NOWHERE;

  /** Makes one that is not yet in an index. */
  protected Indexed(
      @Nullable Reader reader,
      Condition condition,
      OptionData<Tag, ?> options,
      @Nullable EventHandler handler) {
    super(reader, condition, options.endorsers, options.asPublished, handler);
  }

  /** Null for a subscription that can match parts which its owner cannot see. */
  final @Nullable Reader reader() {
    return routing() == null ? (Reader) principal : null;
  }
}
