package io.defcon.internal.dispatch;

import io.defcon.Label;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.index.Index;
import io.defcon.internal.index.Prefetch;
import io.defcon.internal.index.Scout;
import io.defcon.internal.ring.Fifo;
import io.defcon.internal.ring.Inbox;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Has what the next events will need read into the processor's cache. It decides nothing. */
final class LookAhead {
  private final Fifo<Object> own;
  private final Inbox<Object> inbox;
  private final Prefetch prefetch;
  private final Scout scout;

  /** How many more items to take before looking into the worker's own queue again. */
  private int seen;

  LookAhead(Fifo<Object> own, Inbox<Object> inbox, Index index) {
    this.own = own;
    this.inbox = inbox;
    this.prefetch = new Prefetch(index);
    this.scout = new Scout(index);
  }

  /** Before each item is taken. */
  void step() {
    if (scout.isNeeded()) {
      List<Object> inputs = inbox.comingNext();
      explore(inputs::get, inputs.size());
    }
    if (seen > 0) {
      seen--;
    } else if (own.size() > 2) {
      int count = Math.min(own.size(), Prefetch.EVENTS);
      seen = count - 1;
      readAudiences(count);
      if (scout.isNeeded()) {
        explore(own::get, count);
      }
    }
  }

  private void explore(IntFunction<Object> items, int count) {
    if (count > 1) {
      List<LabelledPart[]> events = new ArrayList<>(count);
      for (int i = 0; i < count; i++) {
        if (items.apply(i) instanceof Envelope event) {
          events.add(event.state(0));
        }
      }
      scout.explore(events);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  private void readAudiences(int items) {
    Label[] labels = new Label[Prefetch.EVENTS];
    int count = 0;
    for (int i = 0; i < items; i++) {
      if (own.get(i) instanceof Envelope event) {
        Label label = event.state(0)[0].label();
        if (count == 0 || label != labels[count - 1]) {
          labels[count++] = label;
        }
      }
    }
    if (count > 1) {
      prefetch.readers(labels, count);
    }
  }
}
