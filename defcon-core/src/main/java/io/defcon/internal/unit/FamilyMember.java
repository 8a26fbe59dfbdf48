package io.defcon.internal.unit;

import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.host.Auditor;
import io.defcon.host.Listener;
import io.defcon.host.UnitInfo;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.report.AuditEntry;
import io.defcon.internal.report.UnitIdentity;
import io.defcon.internal.sandbox.SafeText;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Who a unit is in its family, and what the host is told of it. */
public abstract class FamilyMember extends CallbackRunner {
  public final Entropy entropy;
  public final Family family;

  FamilyMember(
      Kind kind, Labels labels, Family family, SenderRole role, Class<?> type, Entropy entropy) {
    super(kind, labels, family, role, type);
    this.family = family;
    this.entropy = entropy;
  }

  public final SenderRole role() {
    return SenderRole.of(author);
  }

  /** Any thread. */
  public final UnitInfo info() {
    Labels labels = labels();
    return new UnitIdentity(family.name, role().name(), labels.in(), labels.out());
  }

  /** Takes a tag that it has just made. */
  final Tag created(Tag made) {
    audit(Auditor.Kind.TAG_CREATED, made, "with all privileges");
    return made;
  }

  /** The detail is made into text only if there is a trail. */
  public final void audit(Auditor.Kind kind, @Nullable Tag tag, Object detail) {
    if (audited) {
      reserveStack();
      Auditor.Entry entry =
          new AuditEntry(now(), info(), kind, Optional.ofNullable(tag), detail.toString());
      worker.dispatcher().notifier().audit(entry);
    }
  }

  @Override
  protected final void granting(Tag tag, Privilege privilege) {
    if (!ended) {
      audit(Auditor.Kind.GRANTED, tag, privilege);
    }
  }

  /** A gate threw, on this unit's thread. If the unit left it no room, that is an overrun. */
  final void gateFailed(String gate, Throwable fault) {
    if (sandboxed && (fault instanceof StackOverflowError || fault instanceof OutOfMemoryError)) {
      threw(fault, false);
    }
    Throwable cause = new IllegalStateException("The gate '" + gate + "' failed", fault);
    report("gate", (listener, info) -> listener.onException(info, cause));
  }

  @Override
  final void log(String line) {
    String text = SafeText.clip(String.valueOf(line));
    report("log", (listener, info) -> listener.onLog(info, text));
  }

  @Override
  public final void denied(String message) {
    audit(Auditor.Kind.DENIED, null, message);
    report("denial", (listener, info) -> listener.onDenial(info, message));
  }

  @Override
  public final void limitReached(Limit limit, String effect) {
    report(limit, (listener, info) -> listener.onLimit(info, limit, effect));
  }

  /** Tells of events that waited for it, now that it has failed. */
  public final void lostByFailure(long events) {
    family.reports.lost(info(), events, "It failed while they waited for it.");
  }

  /** A failure that is {@code last} is never held back by the rate of reports. */
  final void reportFailure(Throwable cause, boolean last) {
    UnitInfo info = info();
    if (last) {
      family.reports.sendOnce(listener -> listener.onFailure(info, cause));
    } else {
      family.reports.send(info, "failure", listener -> listener.onFailure(info, cause));
    }
  }

  final void report(Object kind, BiConsumer<Listener, UnitInfo> report) {
    reserveStack();
    UnitInfo info = info();
    family.reports.send(info, kind, listener -> report.accept(listener, info));
  }

  @Override
  final long nextSeed() {
    return entropy.nextLong();
  }

  @Override
  final void threadGivenUp() {
    family.threadGivenUp();
  }
}
