package io.defcon.testing;

import java.util.List;

/** A source of choices, each of which depends on a seed and on all that it has been shown. */
public final class Mind {
  private long state;

  public Mind(long seed) {
    state = seed;
  }

  public void see(String text) {
    state = next() + text.hashCode();
  }

  /** The SplitMix64 step. */
  public long next() {
    state += 0x9E3779B97F4A7C15L;
    long bits = (state ^ (state >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }

  public int below(int bound) {
    return Math.floorMod(next(), bound);
  }

  public boolean oneIn(int odds) {
    return below(odds) == 0;
  }

  public <T> T pick(List<T> items) {
    return items.get(below(items.size()));
  }

  public <T> T pick(T[] items) {
    return items[below(items.length)];
  }

  /** The last item two times in three. */
  public <T> T recent(List<T> items) {
    return oneIn(3) ? pick(items) : items.get(items.size() - 1);
  }
}
