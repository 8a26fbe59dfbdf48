package io.defcon.internal.unit;

import io.defcon.Label;
import io.defcon.Limits;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Tenant;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.report.ReportLimiter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A deployed unit with all its descendants, as those units see it. They share a worker and their
 * limits. Thread-safe.
 */
public abstract class Family {
  private static final int MAX_TAGS_NOTED = 64;

  /** That of the deployment. */
  public final String name;

  /** Its limits. */
  public final Quota quota;

  /** Who pays for its work. */
  public final Tenant tenant;

  /** Its way to the listener. */
  public final ReportLimiter reports;

  /** Where its sandboxed code runs. */
  public final Placement placement;

  /** What its units may start and call. */
  public final UnitCatalog catalog;

  /** All the secrecy that its descendants have had. Null if that could be any. */
  private volatile @Nullable Label descendantsRead = Label.PUBLIC;

  private final Map<String, SenderRole> roles = new ConcurrentHashMap<>();

  /** Takes the deployed unit's spec, and whether each callback is measured. */
  protected Family(
      String name, CheckedSpec checked, Worker home, UnitCatalog catalog, boolean measured) {
    Dispatcher dispatcher = home.dispatcher();
    Limits own = checked.spec().limits;
    this.name = name;
    this.catalog = catalog;
    this.placement = Placement.of(checked);
    this.quota =
        own == null ? dispatcher.quota() : new Quota(own.orElse(dispatcher.quota().limits()));
    this.reports = dispatcher.newReports(name, quota);
    this.tenant = Tenant.ofUnits(home, quota, checked.spec().essential, measured);
  }

  /** What restarts and replaces the deployed unit. */
  public abstract RootLifecycle lifecycle();

  /** A unit of the kind that a spec names, which is not yet a member. */
  public abstract UnitInstance newInstance(
      SenderRole role, CheckedSpec checked, Labels labels, Entropy entropy);

  /** Counts a new descendant in, or says that it must not start. Its parent is never told. */
  public abstract boolean admit(UnitInstance unit, CheckedSpec checked);

  /** A member has ended. */
  public abstract void retire(UnitInstance unit);

  /** A pull unit needs its thread no more. */
  public abstract void pullThreadEnded(UnitInstance unit);

  /** A thread that was stuck in a member has been left to itself. */
  public abstract void threadGivenUp();

  /** Fails the family if it keeps too much memory. */
  public abstract void checkMemory();

  /** Where it runs now. */
  public final Worker worker() {
    return tenant.worker();
  }

  SenderRole roleOf(CheckedSpec checked) {
    return roles.computeIfAbsent(
        checked.type().getName(),
        type -> new SenderRole(name + "/" + type.substring(type.lastIndexOf('.') + 1), tenant));
  }

  /** Whether a unit has ever asked for a descendant. */
  protected final boolean hasNamedDescendants() {
    return !roles.isEmpty();
  }

  /** False only if no descendant could be shown a part with this label. */
  protected final boolean descendantsMaySee(Label part) {
    Label read = descendantsRead;
    return read == null || read.secrecy().containsAll(part.secrecy());
  }

  /** Notes a descendant's input label, or with null that one may come to have any. */
  protected final synchronized void noteReader(@Nullable Label in) {
    Label known = descendantsRead;
    if (known != null && (in == null || !known.secrecy().containsAll(in.secrecy()))) {
      descendantsRead =
          in == null || known.secrecy().size() + in.secrecy().size() > MAX_TAGS_NOTED
              ? null
              : known.join(in);
    }
  }
}
