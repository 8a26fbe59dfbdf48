package io.defcon.isolation.internal.runtime;

import java.util.Spliterator;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Sources of streams that stay on the caller's thread, and that can be stopped. The aspect calls
 * this.
 */
public final class StoppableStreams {
  private static final int LONG_RANGE = 1 << 20;

  private StoppableStreams() {}

  /** The same elements, with a stop check at each. */
  public static <T> Stream<T> stoppable(Stream<T> source) {
    return source.peek(unused -> CallbackMeter.check());
  }

  /** The same elements, with a stop check at each. */
  public static IntStream stoppable(IntStream source) {
    return source.peek(unused -> CallbackMeter.check());
  }

  /** The same elements, with a stop check at each. */
  public static LongStream stoppable(LongStream source) {
    return source.peek(unused -> CallbackMeter.check());
  }

  /** The same elements, with a stop check at each. */
  public static DoubleStream stoppable(DoubleStream source) {
    return source.peek(unused -> CallbackMeter.check());
  }

  /** {@link IntStream#range} or {@link IntStream#rangeClosed}. */
  public static IntStream range(int from, int to, boolean closed) {
    IntStream range = closed ? IntStream.rangeClosed(from, to) : IntStream.range(from, to);
    return (long) to - from > LONG_RANGE ? stoppable(range) : range;
  }

  /** {@link LongStream#range} or {@link LongStream#rangeClosed}. */
  public static LongStream range(long from, long to, boolean closed) {
    LongStream range = closed ? LongStream.rangeClosed(from, to) : LongStream.range(from, to);
    return (double) to - (double) from > LONG_RANGE ? stoppable(range) : range;
  }

  /** {@link StreamSupport#stream(Spliterator, boolean)}. */
  public static <T> Stream<T> stream(Spliterator<T> source) {
    return StreamSupport.stream(source, false);
  }

  /** {@link StreamSupport#stream(Supplier, int, boolean)}. */
  public static <T> Stream<T> stream(Supplier<? extends Spliterator<T>> source, int traits) {
    return StreamSupport.stream(source, traits, false);
  }

  /** {@link StreamSupport#intStream(Spliterator.OfInt, boolean)}. */
  public static IntStream intStream(Spliterator.OfInt source) {
    return StreamSupport.intStream(source, false);
  }

  /** {@link StreamSupport#intStream(Supplier, int, boolean)}. */
  public static IntStream intStream(Supplier<? extends Spliterator.OfInt> source, int traits) {
    return StreamSupport.intStream(source, traits, false);
  }

  /** {@link StreamSupport#longStream(Spliterator.OfLong, boolean)}. */
  public static LongStream longStream(Spliterator.OfLong source) {
    return StreamSupport.longStream(source, false);
  }

  /** {@link StreamSupport#longStream(Supplier, int, boolean)}. */
  public static LongStream longStream(Supplier<? extends Spliterator.OfLong> source, int traits) {
    return StreamSupport.longStream(source, traits, false);
  }

  /** {@link StreamSupport#doubleStream(Spliterator.OfDouble, boolean)}. */
  public static DoubleStream doubleStream(Spliterator.OfDouble source) {
    return StreamSupport.doubleStream(source, false);
  }

  /** {@link StreamSupport#doubleStream(Supplier, int, boolean)}. */
  public static DoubleStream doubleStream(
      Supplier<? extends Spliterator.OfDouble> source, int traits) {
    return StreamSupport.doubleStream(source, traits, false);
  }
}
