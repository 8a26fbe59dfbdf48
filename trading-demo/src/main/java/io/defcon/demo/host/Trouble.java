package io.defcon.demo.host;

import io.defcon.Limit;
import io.defcon.host.Listener;
import io.defcon.host.UnitInfo;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Ends the run at the first sign that a party has missed something, since its books would be wrong.
 */
final class Trouble implements Listener {
  private final AtomicReference<@Nullable String> first = new AtomicReference<>();

  void check() {
    String problem = first.get();
    if (problem != null) {
      throw new RunFailedException(problem);
    }
  }

  @Override
  public void onFailure(UnitInfo unit, Throwable cause) {
    first.compareAndSet(null, unit.name() + " failed: " + cause);
  }

  @Override
  public void onException(UnitInfo unit, Throwable exception) {
    first.compareAndSet(null, unit.name() + " threw " + exception);
  }

  @Override
  public void onLimit(UnitInfo unit, Limit limit, String effect) {
    if (limit != Limit.SOFT_BACKLOG) {
      first.compareAndSet(
          null,
          unit.name()
              + " reached the limit "
              + limit
              + "; run fewer traders, or ticks that are further apart in time");
    }
  }
}
