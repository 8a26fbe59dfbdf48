package io.defcon.internal.sandbox;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers for one worker's units, by which their compartments and accounts are found. A thread can
 * then say whose callback it runs by writing a number, which unlike a reference costs the garbage
 * collector nothing. Written on that worker.
 */
public final class Compartments {
  /** Stands for no unit. */
  public static final int NONE = 0;

  private @Nullable Compartment[] byNumber = new Compartment[8];
  private @Nullable UsageAccount[] accounts = new UsageAccount[8];
  private int[] free = {};
  private int freeCount;
  private int last = NONE;

  /** Gives a unit a number. A trusted one has no compartment. */
  public int add(@Nullable Compartment compartment, UsageAccount account) {
    int number = freeCount > 0 ? free[--freeCount] : ++last;
    if (number == byNumber.length) {
      byNumber = Arrays.copyOf(byNumber, 2 * number);
      accounts = Arrays.copyOf(accounts, 2 * number);
    }
    byNumber[number] = compartment;
    accounts[number] = account;
    return number;
  }

  /** Frees a number, which no thread may be using any more. */
  public void remove(int number) {
    if (freeCount == free.length) {
      free = Arrays.copyOf(free, 2 * freeCount + 8);
    }
    byNumber[number] = null;
    accounts[number] = null;
    free[freeCount++] = number;
  }

  /** The watchdog too, which may find nothing under a new number. */
  @Nullable Compartment get(int number) {
    @Nullable Compartment[] all = byNumber;
    return number < all.length ? all[number] : null;
  }

  @Nullable UsageAccount account(int number) {
    @Nullable UsageAccount[] all = accounts;
    return number < all.length ? all[number] : null;
  }
}
