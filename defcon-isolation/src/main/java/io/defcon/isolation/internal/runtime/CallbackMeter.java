package io.defcon.isolation.internal.runtime;

import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.Compartment;
import io.defcon.internal.sandbox.Overrun;
import io.defcon.internal.sandbox.RegexOverflow;
import io.defcon.internal.sandbox.Stop;
import io.defcon.internal.sandbox.UnitLoader;
import io.defcon.internal.sandbox.UnitThread;

/** Holds the running callback to its limits. Woven code calls this. */
public final class CallbackMeter {
  /** The watchdog counts smaller arrays with the other objects. */
  public static final int SMALL_ARRAY = 256;

  /** An empty array, and the reference to it. */
  public static final int INNER_ARRAY_BYTES = 20;

  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private CallbackMeter() {}

  /** Throws if the current unit has overrun, and lets the watchdog get a word in. */
  static void check() {
    CallbackSlot slot = UnitThread.slot();
    Compartment unit = slot.get();
    if (unit != null && unit.overrun() != null) {
      throw new Stop();
    }
    slot.runInterruption();
  }

  /** On entering a method that calls others. */
  public static void enter() {
    CallbackSlot slot = UnitThread.slot();
    if (--slot.framesLeft < 0) {
      recount(slot);
    }
  }

  /** On returning from one. */
  public static void leave() {
    UnitThread.slot().framesLeft++;
  }

  /** An exception leaves frames without giving them back, so the stack itself has the last word. */
  private static void recount(CallbackSlot slot) {
    slot.framesLeft = 0;
    Compartment unit = UnitServices.current();
    unit.reserveStack();
    long frames =
        WALKER.walk(
            all ->
                all.filter(
                        frame -> frame.getDeclaringClass().getClassLoader() instanceof UnitLoader)
                    .count());
    long left = unit.allowance(Overrun.STACK) - frames;
    if (left < 0) {
      throw overrun(Overrun.STACK);
    }
    slot.framesLeft = (int) left;
  }

  /** Before a JDK call that must not run out of stack. */
  public static void reserve() {
    Compartment.reserveStackOfCaller();
  }

  /** Before any handler, from outside every try block. */
  public static void caught(Throwable thrown) throws Throwable {
    if (thrown instanceof Stop
        || (thrown instanceof VirtualMachineError && !RegexOverflow.is(thrown))) {
      // Whose fault a full heap is can be told only once the callback has been unwound.
      if (thrown instanceof StackOverflowError) {
        UnitServices.current().markOverrun(Overrun.STACK);
      }
      throw thrown;
    }
    check(); // JDK code may have wrapped the stop in another exception.
  }

  /** Before an array is made. One allocation could empty the heap before the watchdog saw it. */
  public static void allocate(long elements, int bytesEach) {
    if (elements > SMALL_ARRAY) {
      expect(elements, bytesEach);
      UnitThread.slot().charge(elements * bytesEach);
    }
  }

  /** Before a JDK call that may allocate this much. It may also not, so nothing is charged. */
  public static void expect(long elements, int bytesEach) {
    if (elements > SMALL_ARRAY && elements > UnitThread.slot().bytesLeft() / bytesEach) {
      throw overrun(Overrun.MEMORY);
    }
  }

  /** The elements of an array with one more dimension, without overflow. */
  public static long times(long elements, int length) {
    return Math.min(elements, Integer.MAX_VALUE) * Math.max(1, length);
  }

  private static Stop overrun(Overrun what) {
    UnitServices.current().markOverrun(what);
    return new Stop();
  }
}
