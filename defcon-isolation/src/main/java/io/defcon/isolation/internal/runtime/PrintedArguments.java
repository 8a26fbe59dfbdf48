package io.defcon.isolation.internal.runtime;

import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQuery;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Replaces what a JDK call would hash or print, so that {@link ObjectMethods} does it. Woven code
 * calls this.
 */
public final class PrintedArguments {
  /** Takes an object's place in a JDK call that only hashes or prints it. */
  private static class StandIn {
    final Object original;

    StandIn(Object original) {
      this.original = original;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return this == other;
    }

    @Override
    public int hashCode() {
      return ObjectMethods.hash(original);
    }

    @Override
    public String toString() {
      return ObjectMethods.text(original);
    }
  }

  /** One that {@code %t} can still read. */
  private static final class TimeStandIn extends StandIn implements TemporalAccessor {
    TimeStandIn(TemporalAccessor original) {
      super(original);
    }

    @Override
    public boolean isSupported(TemporalField field) {
      return ((TemporalAccessor) original).isSupported(field);
    }

    @Override
    public long getLong(TemporalField field) {
      return ((TemporalAccessor) original).getLong(field);
    }

    @Override
    public <R> R query(TemporalQuery<R> query) {
      return ((TemporalAccessor) original).query(query);
    }
  }

  private PrintedArguments() {}

  /** An argument for a JDK call that prints it. */
  public static @Nullable Object printed(@Nullable Object object) {
    return object == null || ObjectMethods.printsSafely(object) ? object : new StandIn(object);
  }

  /** One for an {@link AssertionError}, which takes an exception as its cause. */
  public static @Nullable Object asserted(@Nullable Object object) {
    return object instanceof Throwable ? object : printed(object);
  }

  /** One for a {@code Format}, which may be an array of arguments. */
  public static @Nullable Object formatted(@Nullable Object object) {
    return object instanceof Object[] all
        ? allPrinted(all)
        : object instanceof List<?> list ? listed(list) : printed(object);
  }

  /** A list whose elements a JDK call prints. */
  public static @Nullable List<?> listed(@Nullable List<?> list) {
    return list == null ? null : list.stream().map(PrintedArguments::printed).toList();
  }

  /** An array whose elements a JDK call prints. */
  public static @Nullable Object @Nullable [] allPrinted(@Nullable Object @Nullable [] all) {
    return map(all, PrintedArguments::printed);
  }

  /** One whose elements it may hash as well. */
  public static @Nullable Object @Nullable [] allHashed(@Nullable Object @Nullable [] all) {
    return map(all, PrintedArguments::hashed);
  }

  /** One that it goes into, together with the arrays inside it. */
  public static @Nullable Object @Nullable [] deep(@Nullable Object @Nullable [] all) {
    return all == null ? null : deep(all, new IdentityHashMap<>());
  }

  private static @Nullable Object[] deep(
      @Nullable Object[] all, Map<Object, @Nullable Object[]> copies) {
    @Nullable Object[] copy = copies.get(all);
    if (copy == null) {
      copy = new Object[all.length];
      copies.put(all, copy);
      for (int i = 0; i < all.length; i++) {
        Object each = all[i];
        boolean primitives = each != null && each.getClass().isArray();
        copy[i] =
            each instanceof Object[] inner ? deep(inner, copies) : primitives ? each : hashed(each);
      }
    }
    return copy;
  }

  private static @Nullable Object hashed(@Nullable Object object) {
    return object == null || ObjectMethods.hashesSafely(object)
        ? printed(object)
        : object instanceof TemporalAccessor time ? new TimeStandIn(time) : new StandIn(object);
  }

  /** Always a copy, since one element's own method could change the next. */
  private static @Nullable Object @Nullable [] map(
      @Nullable Object @Nullable [] all, UnaryOperator<@Nullable Object> change) {
    if (all == null) {
      return null;
    }
    @Nullable Object[] copy = new Object[all.length];
    for (int i = 0; i < all.length; i++) {
      copy[i] = change.apply(all[i]);
    }
    return copy;
  }
}
