package io.defcon.internal.entropy;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.UnitThread;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.function.LongSupplier;

/**
 * Encrypts a counter under a secret key, one key for each thread. Without the key the results
 * cannot be told from random, so the units of a thread can share the counter.
 */
final class SecretEntropy implements Entropy {
  private static final SecureRandom KEYS = new SecureRandom();
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private static final class Blocks {
    private static final int BYTES = 128 * Aes.BLOCK_BYTES;
    private static final byte[] ZEROS = new byte[BYTES];

    private final Aes aes;
    private final byte[] ready = new byte[BYTES];
    private int position;

    Blocks() {
      byte[] key = new byte[Aes.BLOCK_BYTES];
      KEYS.nextBytes(key);
      aes = Aes.counting(key);
      refill();
    }

    long next() {
      if (position == BYTES) {
        refill();
      }
      position += Long.BYTES;
      return (long) LONGS.get(ready, position - Long.BYTES);
    }

    private void refill() {
      aes.encrypt(ZEROS, ready);
      position = 0;
    }
  }

  static void prepareThread() {
    Blocks unused = blocks();
  }

  private static Blocks blocks() {
    CallbackSlot slot = UnitThread.slot();
    if (slot.ids instanceof Blocks blocks) {
      return blocks;
    }

    Blocks blocks = new Blocks();
    slot.ids = blocks;
    return blocks;
  }

  @Override
  public Tag newTag(Object state) {
    Blocks blocks = blocks();
    return API.newTag(blocks.next(), blocks.next(), 0, state);
  }

  @Override
  public long nextLong() {
    return blocks().next();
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
  public Entropy forInstance(Label in, Label out, LongSupplier clock) {
    return this;
  }
}
