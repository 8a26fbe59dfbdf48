package io.defcon.internal.unit;

import io.defcon.Limit;
import io.defcon.Tag;
import io.defcon.host.Auditor;
import io.defcon.host.Listener;
import io.defcon.host.UnitInfo;
import io.defcon.internal.report.AuditEntry;
import io.defcon.internal.report.ListenerNotifier;
import io.defcon.internal.report.ReportLimiter;
import io.defcon.internal.sandbox.Text;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Tells the host's listener and auditor what one family's units do. Thread-safe. */
public final class FamilyReports {
  private final ReportLimiter reports;
  private final ListenerNotifier notifier;

  FamilyReports(ReportLimiter reports, ListenerNotifier notifier) {
    this.reports = reports;
    this.notifier = notifier;
  }

  void log(FamilyMember unit, String line) {
    String text = Text.clip(String.valueOf(line));
    send(unit, "log", (listener, info) -> listener.onLog(info, text));
  }

  void exception(FamilyMember unit, Throwable cause) {
    send(unit, "exception", (listener, info) -> listener.onException(info, cause));
  }

  void gateFailed(FamilyMember unit, String gate, Throwable fault) {
    Throwable cause = new IllegalStateException("The gate '" + gate + "' failed", fault);
    send(unit, "gate", (listener, info) -> listener.onException(info, cause));
  }

  void denied(FamilyMember unit, String message) {
    unit.audit(Auditor.Kind.DENIED, null, message);
    send(unit, "denial", (listener, info) -> listener.onDenial(info, message));
  }

  public void limitReached(FamilyMember unit, Limit limit, String effect) {
    send(unit, limit, (listener, info) -> listener.onLimit(info, limit, effect));
  }

  /** A limit that ends the family is never held back by the rate of reports. */
  public void limitEnds(FamilyMember root, Limit limit, String reason) {
    UnitInfo info = root.info();
    reports.sendOnce(listener -> listener.onLimit(info, limit, reason));
  }

  /** Nor is a failure that is {@code last}. */
  void failed(FamilyMember unit, Throwable cause, boolean last) {
    UnitInfo info = unit.info();
    if (last) {
      reports.sendOnce(listener -> listener.onFailure(info, cause));
    } else {
      reports.send(info, "failure", listener -> listener.onFailure(info, cause));
    }
  }

  public void lost(FamilyMember unit, long events, String why) {
    reports.lost(unit.info(), events, why);
  }

  /** Tells of events that waited for a unit which has failed. */
  public void lostByFailure(FamilyMember unit, long events) {
    lost(unit, events, "It failed while they waited for it.");
  }

  void audit(FamilyMember unit, Auditor.Kind kind, @Nullable Tag tag, Object detail) {
    unit.reserveStack();
    notifier.audit(
        new AuditEntry(unit.now(), unit.info(), kind, Optional.ofNullable(tag), detail.toString()));
  }

  /** Says how many reports have been held back. */
  public void flush() {
    reports.flush();
  }

  private void send(FamilyMember unit, Object kind, BiConsumer<Listener, UnitInfo> report) {
    unit.reserveStack();
    UnitInfo info = unit.info();
    reports.send(info, kind, listener -> report.accept(listener, info));
  }
}
