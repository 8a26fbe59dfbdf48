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
  private static final class Assignment {
    final Worker worker;
    @Nullable ExternalJvm jvm;
    int families;

    Assignment(Worker worker) {
      this.worker = worker;
    }
  }

  private final Dispatcher dispatcher;
  private final Driver driver;
  private final List<Assignment> assignments = new ArrayList<>();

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
    Assignment assignment =
        assignments.stream()
            .filter(each -> Objects.equals(jvm, each.jvm))
            .findFirst()
            .or(() -> assignments.stream().filter(each -> each.families == 0).findFirst())
            .orElseGet(this::add);
    assignment.jvm = jvm;
    return assignment.worker;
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

  private Assignment add() {
    assignments.add(new Assignment(dispatcher.addWorker(driver::start)));
    return assignments.get(assignments.size() - 1);
  }

  /** Counts a family that has begun or been revived (1), or has ended (-1). */
  synchronized void count(Worker worker, int change) {
    for (Assignment assignment : assignments) {
      if (assignment.worker == worker) {
        assignment.families += change;
        assignment.jvm = assignment.families == 0 ? null : assignment.jvm;
      }
    }
  }
}
