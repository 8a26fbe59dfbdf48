package io.defcon.internal.flow;

import io.defcon.internal.sandbox.Slot;
import org.jspecify.annotations.Nullable;

/** What a {@link Round} needs of its worker in order to call handlers itself. */
public interface DirectCalls {
  /**
   * The calling thread's slot, under watch if the code is to be sandboxed. It is good until it is
   * signalled. Null while a row may still hold a subscription that another thread has cancelled.
   */
  @Nullable Slot open(boolean sandboxed);
}
