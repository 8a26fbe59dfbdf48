package io.defcon.internal.unit;

import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Driver;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives the deployments of each other JVM a worker of their own, so that no other unit waits for
 * that JVM. A worker that has none left serves the next. Thread-safe.
 */
final class SiteWorkers {
  private static final class Seat {
    final Worker worker;
    @Nullable Site site;
    int families;

    Seat(Worker worker) {
      this.worker = worker;
    }
  }

  private final Dispatcher dispatcher;
  private final Driver driver;
  private final List<Seat> seats = new ArrayList<>();

  SiteWorkers(Dispatcher dispatcher, Driver driver) {
    this.dispatcher = dispatcher;
    this.driver = driver;
  }

  /** The worker for a new deployment. A simulation has only one. */
  synchronized Worker choose(Blueprint blueprint) {
    Site site = blueprint.site();
    Integer number = blueprint.spec().worker;
    if (dispatcher.clock().isVirtual() || (site == null && number == null)) {
      return dispatcher.place();
    } else if (number != null) {
      return numbered(number);
    }
    Seat seat =
        seats.stream()
            .filter(each -> Objects.equals(site, each.site))
            .findFirst()
            .or(() -> seats.stream().filter(each -> each.families == 0).findFirst())
            .orElseGet(this::add);
    seat.site = site;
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
        seat.site = seat.families == 0 ? null : seat.site;
      }
    }
  }
}
