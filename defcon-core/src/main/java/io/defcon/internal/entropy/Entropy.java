package io.defcon.internal.entropy;

import io.defcon.Label;
import io.defcon.Tag;
import java.util.function.LongSupplier;

/** A stream of ids from a keyed cipher. What it gives shows nothing of any other stream's use. */
public interface Entropy {
  /** For a threaded runtime: secret random keys. */
  static Entropy secret() {
    return new SecretEntropy();
  }

  /** For a simulation: the same seed gives the same streams. */
  static Entropy seeded(long seed) {
    return new SeededEntropy(seed);
  }

  /** Sets up this thread's cipher, which takes more stack than a unit need have left. */
  static void prepareThread() {
    SecretEntropy.prepareThread();
  }

  /** A tag with the next id. */
  Tag newTag(Object state);

  /** The next 64 bits. */
  long nextLong();

  /** The stream of a unit's next child or managed subscription. */
  Entropy fork();

  /** The stream of the host's next deployment or tag of this name. */
  Entropy forName(String name);

  /** The stream of a managed subscription's next instance at these labels. */
  Entropy forInstance(Label in, Label out, LongSupplier clock);
}
