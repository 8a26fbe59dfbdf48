package io.defcon.remote;

import static java.util.Objects.requireNonNull;

import io.defcon.UnitSpec;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.process.internal.parent.ChildSettings;
import io.defcon.process.internal.parent.ChildSupervisor;
import java.time.Duration;
import java.util.Optional;

/**
 * A process with a heap of its own, for the code of sandboxed units. Labels, privileges and
 * subscriptions stay in the runtime, which checks every call and sends a unit only the parts that
 * it may see.
 *
 * <p>The process starts when a unit is deployed in it, and ends with the last such deployment or
 * with this JVM. If it runs out of memory, hangs or is killed, its units fail; a unit that its
 * {@link io.defcon.FailurePolicy} restarts gets a new process. Thread-safe.
 */
public final class ChildJvm {
  private final ChildSettings settings;
  private final ChildSupervisor site;

  private ChildJvm(ChildSettings settings) {
    this.settings = settings;
    this.site = new ChildSupervisor(settings);
  }

  /** Begins to describe one. The name is for failure messages and threads. */
  public static Builder builder(String name) {
    return new Builder(requireNonNull(name, "name"));
  }

  /** The name that it was given. */
  public String name() {
    return settings.name();
  }

  /**
   * A copy of a spec whose unit, with its sandboxed descendants and successors, runs in this JVM.
   * The class must come from {@link io.defcon.isolation.Sandbox#load}. Deploying waits until the
   * process has the jar, and throws {@link IllegalStateException} if it cannot be started.
   */
  public UnitSpec place(UnitSpec spec) {
    return TransferAccess.placed(spec, site);
  }

  /** The process, while there is one. */
  public Optional<ProcessHandle> process() {
    return site.process();
  }

  @Override
  public String toString() {
    return "ChildJvm[" + TransferAccess.oneLine(name()) + "]";
  }

  /** The settings of a child JVM. */
  public static final class Builder {
    private static final int LEAST_HEAP_MIB = 32;

    private final String name;
    private int heapMib = 256;
    private Duration patience = Duration.ofSeconds(5);

    private Builder(String name) {
      this.name = name;
    }

    /**
     * Caps the heap, at 256 MiB by default and 32 at least. One value that passes to or from a unit
     * may take an eighth of it, up to 128 MiB.
     */
    public Builder heapMib(int mib) {
      if (mib < LEAST_HEAP_MIB) {
        throw new IllegalArgumentException(
            "A child JVM's heap must be at least " + LEAST_HEAP_MIB + " MiB, not " + mib + ".");
      }
      heapMib = mib;
      return this;
    }

    /**
     * How much longer than a unit's {@link io.defcon.Limit#CALLBACK_CPU_TIME} the runtime waits for
     * a callback before it kills the process. The default is 5 seconds.
     */
    public Builder patience(Duration time) {
      if (time.isNegative() || time.isZero()) {
        throw new IllegalArgumentException("Patience must be more than zero, not " + time + ".");
      }
      patience = time;
      return this;
    }

    /** Starts nothing yet. */
    public ChildJvm build() {
      return new ChildJvm(new ChildSettings(name, heapMib, patience));
    }
  }
}
