package io.defcon.testing;

import io.defcon.Limit;
import io.defcon.host.Listener;
import io.defcon.host.UnitInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A listener that keeps what it hears. */
public class Recorder implements Listener {
  public final List<Throwable> failures = synchronizedList();
  public final List<Throwable> exceptions = synchronizedList();
  public final List<String> denials = synchronizedList();
  public final List<Limit> limits = synchronizedList();
  public final List<String> lines = synchronizedList();
  public final List<UnitInfo> sources = synchronizedList();
  public final AtomicLong suppressed = new AtomicLong();
  public final AtomicLong undelivered = new AtomicLong();

  public final AtomicLong lost = new AtomicLong();

  public static <T> List<T> synchronizedList() {
    return Collections.synchronizedList(new ArrayList<>());
  }

  @Override
  public void onFailure(UnitInfo unit, Throwable cause) {
    sources.add(unit);
    failures.add(cause);
  }

  @Override
  public void onException(UnitInfo unit, Throwable exception) {
    sources.add(unit);
    exceptions.add(exception);
  }

  @Override
  public void onDenial(UnitInfo unit, String reason) {
    denials.add(reason);
  }

  @Override
  public void onLimit(UnitInfo unit, Limit limit, String effect) {
    limits.add(limit);
  }

  @Override
  public void onLog(UnitInfo unit, String line) {
    sources.add(unit);
    lines.add(line);
  }

  @Override
  public void onSuppressed(String deployment, long reports) {
    suppressed.addAndGet(reports);
  }

  @Override
  public void onLost(UnitInfo receiver, long events, String why) {
    lost.addAndGet(events);
  }

  @Override
  public void onUndelivered(long events) {
    undelivered.addAndGet(events);
  }
}
