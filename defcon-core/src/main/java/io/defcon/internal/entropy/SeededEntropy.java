package io.defcon.internal.entropy;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.sandbox.Compartment;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A stream that is a function of the seed and of its owner's ancestry, and of nothing else.
 *
 * <p>A stream is a 128-bit name. Its outputs, and the names of the streams below it, are that name
 * chained through the cipher with a purpose and a count that only its owner advances.
 */
final class SeededEntropy implements Entropy {
  private static final AtomicInteger RUNTIMES = new AtomicInteger();

  // The purposes, which keep the chains apart.
  private static final long DRAW = 1;
  private static final long FORK = 2;
  private static final long NAME = 3;
  private static final long LABEL = 4;
  private static final long MEMBER = 5;
  private static final long TIME = 6;
  private static final long REPEAT = 7;

  private record Block(long high, long low) {}

  private static final class Key {
    final int runtime = RUNTIMES.incrementAndGet();
    private final Aes aes;
    private final ByteBuffer in = ByteBuffer.allocate(Aes.BLOCK_BYTES);
    private final ByteBuffer out = ByteBuffer.allocate(Aes.BLOCK_BYTES);

    Key(long seed) {
      aes = Aes.permutation(ByteBuffer.allocate(Aes.BLOCK_BYTES).putLong(seed).array());
    }

    @SuppressWarnings("ByteBufferBackingArray") // Both come from allocate.
    synchronized Block chain(Block from, long purpose, long value) {
      aes.encrypt(
          in.putLong(0, from.high ^ purpose).putLong(Long.BYTES, from.low ^ value).array(),
          out.array());
      return new Block(out.getLong(0), out.getLong(Long.BYTES));
    }
  }

  private final Key key;
  private final Block name;
  private long drawn;
  private long forked;

  /** How often each derived name was asked for, so that a successor differs from its forerunner. */
  private @Nullable Map<Block, Long> repeats;

  private long repeatsAt;

  SeededEntropy(long seed) {
    this(new Key(seed), new Block(0, 0));
  }

  private SeededEntropy(Key key, Block name) {
    this.key = key;
    this.name = name;
  }

  @Override
  public Tag newTag(Object state) {
    Compartment.reserveStackOfCaller();
    Block id = key.chain(name, DRAW, drawn++);
    return API.newTag(id.high, id.low, key.runtime, state);
  }

  @Override
  public long nextLong() {
    return key.chain(name, DRAW, drawn++).high;
  }

  @Override
  public Entropy fork() {
    return new SeededEntropy(key, key.chain(name, FORK, forked++));
  }

  @Override
  public Entropy forName(String text) {
    Block derived = key.chain(name, NAME, text.length());
    for (int i = 0; i < text.length(); i++) {
      derived = key.chain(derived, MEMBER, text.charAt(i));
    }
    return next(derived);
  }

  /** The time is part of the name, so the counts can be forgotten whenever the clock moves. */
  @Override
  public Entropy forInstance(Label in, Label out, LongSupplier clock) {
    long nanos = clock.getAsLong();
    if (nanos != repeatsAt) {
      repeatsAt = nanos;
      repeats = null;
    }
    Block derived = key.chain(name, TIME, nanos);
    for (Set<Tag> tags : List.of(in.secrecy(), in.integrity(), out.secrecy(), out.integrity())) {
      derived = key.chain(derived, LABEL, tags.size());
      for (Tag tag : tags) {
        derived = key.chain(derived, MEMBER, API.id(tag));
      }
    }
    return next(derived);
  }

  private synchronized Entropy next(Block derived) {
    repeats = repeats == null ? new HashMap<>() : repeats;
    return new SeededEntropy(
        key, key.chain(derived, REPEAT, repeats.merge(derived, 1L, Long::sum)));
  }
}
