package io.defcon.internal.index;

import io.defcon.Label;
import org.jspecify.annotations.Nullable;

/**
 * Reads what deliveries are about to, so that it is in the processor's cache. A delivery's cache
 * misses come one after another; in these short loops, those of many overlap. It decides nothing.
 */
@SuppressWarnings("ReferenceEquality") // Only a short cut.
public final class Prefetch {
  /** How many receivers to read at a time. */
  public static final int RECEIVERS = 32;

  /** How many events to read at a time. */
  public static final int EVENTS = 32;

  private final Index index;

  /** Written so that the JIT keeps the reads. */
  @SuppressWarnings("UnusedVariable")
  private int sum;

  /** Makes one for a worker's index. */
  public Prefetch(Index index) {
    this.index = index;
  }

  /** Reads the next receivers of one event. */
  public void receivers(Candidates found, int from) {
    int read = 0;
    for (int i = from; i < Math.min(from + RECEIVERS, found.length()); i++) {
      Indexed entry = found.get(i);
      read += entry == null ? 0 : entry.touch();
    }
    sum = read;
  }

  /** Reads the likely receivers of some events, which have these labels. */
  public void readers(Label[] labels, int count) {
    @Nullable Audience[] audiences = new Audience[count];
    for (int i = 0; i < count; i++) {
      audiences[i] = labels[i].secrecy().size() > Node.FEW ? null : index.readers.fewest(labels[i]);
    }
    @Nullable Indexed[] entries = new Indexed[2 * count];
    for (int i = 0; i < count; i++) {
      Audience audience = audiences[i];
      if (audience != null) {
        entries[2 * i] = likely(audience.first);
        entries[2 * i + 1] = likely(audience.second);
      }
    }
    int read = 0;
    for (Indexed entry : entries) {
      read += entry == null ? 0 : entry.touch();
    }
    sum = read;
  }

  private static @Nullable Indexed likely(@Nullable Reader reader) {
    return reader != null && reader.firstGroup instanceof Indexed entry ? entry : null;
  }
}
