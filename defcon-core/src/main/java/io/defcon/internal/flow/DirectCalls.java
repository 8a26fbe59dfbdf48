package io.defcon.internal.flow;

import io.defcon.internal.sandbox.CallbackSlot;
import org.jspecify.annotations.Nullable;

/** What a {@link DeliveryRound} needs of its worker in order to call handlers itself. */
public interface DirectCalls {
  /**
   * The calling thread's slot, under watch. It is good until it is signalled. Null while a row may
   * still hold a subscription that another thread has cancelled, or each delivery is to be noted.
   */
  @Nullable CallbackSlot open();

  /** After a turn that was more than a plain call. True if the round is to stop for a moment. */
  default boolean afterTurn() {
    return false;
  }
}
