package io.defcon.internal.entropy;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.access.Internals;
import java.nio.ByteBuffer;
import java.security.SecureRandom;

/**
 * Encrypts a counter under a secret key, one key for each thread. Without the key the results
 * cannot be told from random, so the units of a thread can share the counter.
 */
final class SecretEntropy implements Entropy {
  private static final SecureRandom KEYS = new SecureRandom();
  private static final ThreadLocal<Blocks> BLOCKS = ThreadLocal.withInitial(Blocks::new);

  private static final class Blocks {
    private static final int BYTES = 128 * Aes.BLOCK_BYTES;

    private final Aes aes;
    private final ByteBuffer counters = ByteBuffer.allocate(BYTES);
    private final ByteBuffer ready = ByteBuffer.allocate(BYTES).position(BYTES);
    private long counter;

    Blocks() {
      byte[] key = new byte[Aes.BLOCK_BYTES];
      KEYS.nextBytes(key);
      aes = new Aes(key);
    }

    long next() {
      if (!ready.hasRemaining()) {
        for (int at = 0; at < BYTES; at += Aes.BLOCK_BYTES) {
          counters.putLong(at, counter++);
        }
        aes.encrypt(counters, ready);
        ready.clear();
      }
      return ready.getLong();
    }
  }

  @Override
  public Tag newTag(Object state) {
    Blocks blocks = BLOCKS.get();
    return Internals.newTag(blocks.next(), blocks.next(), 0, state);
  }

  @Override
  public long nextLong() {
    return BLOCKS.get().next();
  }

  @Override
  public Entropy fork() {
    return this;
  }

  @Override
  public Entropy forName(String name) {
    return this;
  }

  @Override
  public Entropy forInstance(Label in, Label out, long nanos) {
    return this;
  }
}
