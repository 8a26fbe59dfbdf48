package io.defcon.demo.host.setup;

import io.defcon.Limit;
import io.defcon.demo.ticks.BadInputException;
import io.defcon.host.Listener;
import io.defcon.host.UnitException;
import io.defcon.host.UnitInfo;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ends the run at the first sign that a party has missed something, since its books would be wrong.
 */
public final class FailureListener implements Listener {
  private final AtomicReference<@Nullable String> first = new AtomicReference<>();
  private final Consumer<String> log;

  /** The units' log lines go to {@code log}, from any thread. */
  public FailureListener(Consumer<String> log) {
    this.log = line -> log.accept(BadInputException.printable(line));
  }

  public void check() {
    String problem = first.get();
    if (problem != null) {
      throw new RunFailedException(BadInputException.printable(problem));
    }
  }

  public void log(String line) {
    log.accept(line);
  }

  public void fail(String problem) {
    first.compareAndSet(null, problem);
  }

  @Override
  public void onFailure(UnitInfo unit, Throwable cause) {
    fail(unit.name() + " failed: " + describe(cause));
  }

  @Override
  public void onException(UnitInfo unit, Throwable exception) {
    fail(unit.name() + " threw " + describe(exception));
  }

  @Override
  public void onLimit(UnitInfo unit, Limit limit, String effect) {
    if (unit.deployment().equals(PartyDeployer.STRATEGY_UNIT)) {
      log.accept(unit.name() + " reached the limit " + limit + ": " + effect);
    } else if (limit != Limit.SOFT_BACKLOG && limit != Limit.WORKER_TIME) {
      fail(
          unit.name()
              + " reached the limit "
              + limit
              + "; run fewer traders, or ticks that are further apart in time");
    }
  }

  @Override
  public void onDenial(UnitInfo unit, String reason) {
    log.accept(unit.name() + " was denied: " + reason);
  }

  @Override
  public void onLog(UnitInfo unit, String line) {
    log.accept(unit.name() + ": " + line);
  }

  @Override
  public void onSuppressed(String deployment, long reports) {
    log.accept(deployment + ": " + reports + " more lines were left out");
  }

  /** With the nearest line that is neither the JDK's nor ours. */
  private static String describe(Throwable thrown) {
    return (thrown instanceof UnitException ? thrown.getMessage() : thrown.toString())
        + Stream.of(thrown.getStackTrace())
            .filter(frame -> frame.getFileName() != null)
            .filter(frame -> !frame.getClassName().matches("(java|jdk|sun|io\\.defcon)\\..*"))
            .findFirst()
            .map(frame -> " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")")
            .orElse("");
  }
}
