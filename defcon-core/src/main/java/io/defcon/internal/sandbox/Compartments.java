package io.defcon.internal.sandbox;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers for the compartments of one worker's units. A thread can then say whose callback it runs
 * by writing a number, which unlike a reference costs the garbage collector nothing. Written on
 * that worker.
 */
public final class Compartments {
  /** Stands for no compartment, as for trusted code. */
  public static final int NONE = 0;

  private @Nullable Compartment[] byNumber = new Compartment[8];
  private int[] free = {};
  private int freeCount;
  private int last = NONE;

  /** Gives a compartment a number. */
  public int add(Compartment compartment) {
    int number = freeCount > 0 ? free[--freeCount] : ++last;
    if (number == byNumber.length) {
      byNumber = Arrays.copyOf(byNumber, 2 * number);
    }
    byNumber[number] = compartment;
    return number;
  }

  /** Frees a number, which no thread may be using any more. */
  public void remove(int number) {
    if (freeCount == free.length) {
      free = Arrays.copyOf(free, 2 * freeCount + 8);
    }
    byNumber[number] = null;
    free[freeCount++] = number;
  }

  /** The watchdog too, which may find nothing under a new number. */
  @Nullable Compartment get(int number) {
    @Nullable Compartment[] all = byNumber;
    return number < all.length ? all[number] : null;
  }
}
