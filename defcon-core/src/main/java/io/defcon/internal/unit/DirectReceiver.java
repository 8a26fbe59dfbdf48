package io.defcon.internal.unit;

import io.defcon.EventHandler;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.dispatch.Round;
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
    this.viewpoint = cell.principal.endorsedBy(options.endorsers);
    this.handler = handler;
  }

  @Override
  protected void offer(Round round) {
    if (round.isFor(condition, viewpoint.label())) {
      cell.deliver(handler, Handle.received(viewpoint, round));
    }
  }

  @Override
  public int touch() {
    return cell.touch()
        + (viewpoint.label().canFlowTo(Label.PUBLIC) ? 1 : 0)
        + (handler instanceof Number ? 1 : 0);
  }

  @Override
  protected Role owner() {
    return cell.role;
  }

  @Override
  public Viewpoint viewpoint() {
    return viewpoint;
  }
}
