package io.defcon.internal.unit;

import io.defcon.EventHandler;
import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.StatefulUnit;
import io.defcon.Tag;
import io.defcon.Task;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.host.Auditor;
import io.defcon.host.UnitHandle.State;
import io.defcon.host.UnitInfo;
import io.defcon.internal.access.Internals;
import io.defcon.internal.dispatch.Cause;
import io.defcon.internal.dispatch.Envelope;
import io.defcon.internal.dispatch.Holding;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Parts;
import io.defcon.internal.flow.Received;
import io.defcon.internal.flow.SavedState;
import io.defcon.internal.memory.Weighing;
import io.defcon.internal.queue.Roster;
import io.defcon.internal.report.Identity;
import io.defcon.internal.sandbox.GivenUp;
import io.defcon.internal.sandbox.UnitThread;
import io.defcon.internal.site.StandIn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import static java.util.Objects.requireNonNull;

/** Reads what a unit keeps. That can run the unit's code, so call it inside one of its callbacks. */
public final class UnitInspector {
  private UnitInspector() {}

  /** Takes a snapshot, which is also what a successor starts from. Empty if the unit gave none. */
  public static Optional<SavedState> save(UnitInstance unit) {
    try {
      Object state = Internals.freeze(((StatefulUnit) unit.unit()).snapshot());
      if (!unit.isSilenced()) {
        SavedState saved = new SavedState(unit.labels(), unit.tenant, state, unit.now());
        unit.family.lifecycle().handOver(saved);
        return Optional.of(saved);
      }
    } catch (Throwable e) {
      unit.threw(e, false);
    }
    return Optional.empty();
  }

  /** Adds the unit's objects. The work is the runtime's, so the unit's limits start afresh as it goes. */
  public static void addKept(UnitInstance unit, Weighing all, BooleanSupplier goOn) {
    List<@Nullable Object> roots =
        new ArrayList<>(
            Arrays.asList(unit.object(), unit.compartment.statics, unit.compartment.attachment));
    for (Receiver each : unit.subscriptions.members()) {
      roots.add(unit.handlerOf(each));
    }
    unit.timers.members().forEach(timer -> roots.add(timer.task()));
    try {
      all.add(
          roots,
          () -> {
            unit.stopMeter();
            unit.startMeter();
            return !unit.hasEnded() && goOn.getAsBoolean();
          });
    } catch (GivenUp e) {
      throw e;
    } catch (OutOfMemoryError e) {
      // What has been found so far counts.
    } catch (Throwable e) {
      unit.threw(e, false);
    }
  }
}
