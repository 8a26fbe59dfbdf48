package io.defcon.internal.index;

import io.defcon.EventHandler;
import io.defcon.Tag;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.flow.LabelledSubscriber;
import org.jspecify.annotations.Nullable;

/** A subscription, as the index sees it. Its fields are the worker's. */
public abstract class IndexedSubscriber extends LabelledSubscriber {
  static final IndexNode[] NOWHERE = {};

  IndexNode[] nodes = NOWHERE;

  /** Makes one that is not yet in an index. */
  protected IndexedSubscriber(
      @Nullable IndexedReader reader,
      Condition condition,
      OptionData<Tag, ?> options,
      @Nullable EventHandler handler) {
    super(reader, condition, options.endorsers, options.asPublished, handler);
  }

  /** Null for a subscription that can match parts which its owner cannot see. */
  final @Nullable IndexedReader reader() {
    return routing() == null ? (IndexedReader) principal : null;
  }
}
