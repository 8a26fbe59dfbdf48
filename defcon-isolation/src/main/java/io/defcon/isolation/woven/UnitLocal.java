package io.defcon.isolation.woven;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a jar gets in place of {@link ThreadLocal}, as one more library class. Each instance has its
 * own statics and runs on one thread at a time, so a field will do.
 *
 * @param <T> the type of the value
 */
public class UnitLocal<T> {
  private @Nullable T value;
  private boolean present;
  private @Nullable Supplier<? extends T> initial;

  /** Makes one with no value yet. */
  public UnitLocal() {}

  /** {@link ThreadLocal#withInitial}. */
  public static <S> UnitLocal<S> withInitial(Supplier<? extends S> supplier) {
    UnitLocal<S> local = new UnitLocal<>();
    local.initial = requireNonNull(supplier);
    return local;
  }

  /** For subclasses to override. */
  protected @Nullable T initialValue() {
    return initial == null ? null : initial.get();
  }

  /** {@link ThreadLocal#get}. */
  public @Nullable T get() {
    if (!present) {
      value = initialValue();
      present = true;
    }
    return value;
  }

  /** {@link ThreadLocal#set}. */
  public void set(@Nullable T next) {
    value = next;
    present = true;
  }

  /** {@link ThreadLocal#remove}. */
  public void remove() {
    value = null;
    present = false;
  }
}
