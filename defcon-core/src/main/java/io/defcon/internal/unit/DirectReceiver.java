package io.defcon.internal.unit;

import static java.util.Objects.requireNonNull;

import io.defcon.EventHandler;
import io.defcon.Tag;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.message.SenderRole;

/** An ordinary subscription: the worker calls the handler. */
final class DirectReceiver extends Receiver {
  DirectReceiver(
      UnitInstance unit, Condition condition, OptionData<Tag, ?> options, EventHandler handler) {
    super(unit.tenant, unit, condition, options, handler);
  }

  @Override
  protected SenderRole owner() {
    return ((UnitInstance) requireNonNull(principal)).role();
  }
}
