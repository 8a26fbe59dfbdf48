package io.defcon.internal.apidata;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a {@code UnitSpec}. Written only between {@link #copy} and being wrapped.
 *
 * @param <L> Label
 * @param <T> Tag
 * @param <P> Privilege
 * @param <M> Limits
 */
public final class SpecData<L, T, P, M> {
  public @Nullable Class<?> type;
  public @Nullable String offered;
  public @Nullable L input;
  public @Nullable L output;
  public List<Map.Entry<T, P>> grants = List.of();
  public Map<String, Object> config = Map.of();
  public @Nullable Duration idleTimeout;
  public List<T> declassified = List.of();
  public @Nullable M limits;
  public boolean essential;
  public @Nullable PolicyData policy;
  public @Nullable Integer worker;

  /** The {@code ExternalJvm} that runs its code, if not this JVM. */
  public @Nullable Object jvm;

  /** Whether it sets something that only the host may. */
  public boolean isForHost() {
    return !declassified.isEmpty()
        || limits != null
        || essential
        || policy != null
        || jvm != null
        || worker != null;
  }

  /** A copy to change. */
  public SpecData<L, T, P, M> copy() {
    SpecData<L, T, P, M> copy = new SpecData<>();
    copy.type = type;
    copy.offered = offered;
    copy.input = input;
    copy.output = output;
    copy.grants = grants;
    copy.config = config;
    copy.idleTimeout = idleTimeout;
    copy.declassified = declassified;
    copy.limits = limits;
    copy.essential = essential;
    copy.policy = policy;
    copy.worker = worker;
    copy.jvm = jvm;
    return copy;
  }
}
