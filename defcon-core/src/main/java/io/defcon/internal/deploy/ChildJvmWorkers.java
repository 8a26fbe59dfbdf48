package io.defcon.internal.deploy;

import io.defcon.internal.childjvm.ExternalJvm;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.driver.Driver;
import io.defcon.internal.unit.CheckedSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives the deployments of each other JVM a worker of their own, so that no other unit waits for
 * that JVM. A worker that has none left serves the next. Thread-safe.
 */
final class ChildJvmWorkers {
  private static final class Seat {
    final Worker worker;
    @Nullable ExternalJvm jvm;
    int families;

    Seat(Worker worker) {
      this.worker = worker;
    }
  }

  private final Dispatcher dispatcher;
  private final Driver driver;
  private final List<Seat> seats = new ArrayList<>();

  ChildJvmWorkers(Dispatcher dispatcher, Driver driver) {
    this.dispatcher = dispatcher;
    this.driver = driver;
  }

  /** The worker for a new deployment. A simulation has only one. */
  synchronized Worker choose(CheckedSpec checked) {
    ExternalJvm jvm = checked.jvm();
    Integer number = checked.spec().worker;
    if (dispatcher.clock().isVirtual() || (jvm == null && number == null)) {
      return dispatcher.place();
    } else if (number != null) {
      return numbered(number);
    }
    Seat seat =
        seats.stream()
            .filter(each -> Objects.equals(jvm, each.jvm))
            .findFirst()
            .or(() -> seats.stream().filter(each -> each.families == 0).findFirst())
            .orElseGet(this::add);
    seat.jvm = jvm;
    return seat.worker;
  }

  private Worker numbered(int number) {
    List<Worker> shared = dispatcher.sharedWorkers();
    if (number >= shared.size()) {
      throw new IllegalArgumentException(
          "There is no worker "
              + number
              + ": the last is "
              + (shared.size() - 1)
              + ". Name another, or build the runtime with more workers.");
    }
    return shared.get(number);
  }

  private Seat add() {
    seats.add(new Seat(dispatcher.addWorker(driver::start)));
    return seats.get(seats.size() - 1);
  }

  /** Counts a family that has begun or been revived (1), or has ended (-1). */
  synchronized void count(Worker worker, int change) {
    for (Seat seat : seats) {
      if (seat.worker == worker) {
        seat.families += change;
        seat.jvm = seat.families == 0 ? null : seat.jvm;
      }
    }
  }
}
