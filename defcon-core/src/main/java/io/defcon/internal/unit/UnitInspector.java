package io.defcon.internal.unit;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;

import io.defcon.StatefulUnit;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.flow.SavedState;
import io.defcon.internal.memory.MemoryEstimate;
import io.defcon.internal.sandbox.ThreadGivenUp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a unit keeps. That can run the unit's code, so call it inside one of its callbacks.
 */
public final class UnitInspector {
  private UnitInspector() {}

  /** Takes a snapshot, which is also what a successor starts from. Empty if the unit gave none. */
  public static Optional<SavedState> save(UnitInstance unit) {
    try {
      Object state = API.freeze(((StatefulUnit) unit.unit()).snapshot());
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

  /**
   * Adds the unit's objects. The work is the runtime's, so the unit's limits start afresh as it
   * goes.
   */
  public static void addKept(UnitInstance unit, MemoryEstimate all, BooleanSupplier goOn) {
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
    } catch (ThreadGivenUp e) {
      throw e;
    } catch (OutOfMemoryError e) {
      // What has been found so far counts.
    } catch (Throwable e) {
      unit.threw(e, false);
    }
  }
}
