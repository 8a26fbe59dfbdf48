package io.defcon.internal.unit;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;

import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Tag;
import io.defcon.internal.childjvm.StandInSupport;
import io.defcon.internal.sandbox.Overrun;
import io.defcon.internal.sandbox.SafeText;
import io.defcon.internal.sandbox.Stop;
import io.defcon.internal.watchdog.Overruns;
import java.util.Map;
import java.util.stream.Stream;

/** A unit, as its stand-in sees it. */
record InstanceSupport(UnitInstance unit) implements StandInSupport {
  @Override
  public Limits limits() {
    return unit.quota.limits();
  }

  @Override
  public Map<String, Object> config() {
    return unit.config;
  }

  @Override
  public boolean isSimulated() {
    return unit.worker.dispatcher().clock().isVirtual();
  }

  @Override
  public long nanoTime() {
    return unit.compartment.nanoTime();
  }

  @Override
  public long nextSeed() {
    return unit.nextSeed();
  }

  @Override
  public Tag createTag(String name, long shownId) {
    return unit.created(API.newTag(shownId, unit.nextSeed(), 0, unit.newTagState(name)));
  }

  @Override
  public void denied(String message) {
    unit.denied(SafeText.clip(message));
  }

  @Override
  public void overran(Limit limit) {
    unit.compartment.markOverrun(
        Stream.of(Overrun.values())
            .filter(kind -> Overruns.limit(kind) == limit)
            .findAny()
            .orElse(Overrun.CPU));
  }

  @Override
  public boolean hasOverrun() {
    return unit.overrun() != null;
  }

  @Override
  public boolean isStop(Throwable thrown) {
    return thrown.getClass() == Stop.class;
  }

  @Override
  public void lose(Throwable cause) {
    unit.tenant.post(() -> unit.fail(cause));
  }
}
