package io.defcon.internal.unit;

import io.defcon.EventHandler;
import io.defcon.Tag;
import io.defcon.internal.dispatch.Envelope;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.Viewpoint;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.spec.OptionData;

/** An ordinary subscription: the worker calls the handler. */
final class DirectReceiver extends Receiver {
  private final Cell cell;
  private final Viewpoint viewpoint;
  private final EventHandler handler;

  DirectReceiver(Cell cell, Condition condition, OptionData<Tag, ?> options, EventHandler handler) {
    super(cell.worker, cell.reader, condition, options.asPublished);
    this.cell = cell;
    this.viewpoint = cell.viewpoint.endorsedBy(options.endorsers);
    this.handler = handler;
  }

  @Override
  protected void offer(Envelope event, int revision) {
    if (event.firstMatchesAt(revision, condition, viewpoint.label())) {
      cell.deliver(handler, Handle.received(viewpoint, event, revision));
    }
  }
}
