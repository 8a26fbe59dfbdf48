package io.defcon.internal.port;

import io.defcon.EventHandler;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.host.UnitInfo;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.index.IndexedReader;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.queue.MemberList;
import io.defcon.internal.report.ReportLimiter;
import io.defcon.internal.report.UnitIdentity;

/** What a port and a tap have in common: a label, a name, a tenant, reports and subscriptions. */
final class Endpoint extends IndexedReader {
  final Ports ports;
  final PortGroup group;
  final ReportLimiter reports;
  final MemberList<Receiver> subscriptions = new MemberList<>();
  private final UnitInfo info;
  private final MemberList<Endpoint>.Membership membership;

  Endpoint(Ports ports, PortGroup group, String name, Label label) {
    super(
        Kind.PORT,
        new Labels(label, label),
        group.tenant.quota,
        new SenderRole(name, group.tenant).newAuthor());
    this.ports = ports;
    this.group = group;
    this.info = new UnitIdentity(name, name, label, label);
    this.reports = ports.dispatcher.newReports(name, quota);
    this.membership = group.add(this);
  }

  @Override
  public void deliver(EventHandler handler, ReceivedEvent event) {
    try {
      handler.onEvent(event);
      EventParts state = event.release();
      if (state != null) {
        group.tenant.worker().outbox.release(state, role(), null);
      }
    } catch (Throwable e) {
      event.abandon();
      threw(e);
    }
  }

  SenderRole role() {
    return SenderRole.of(author);
  }

  void threw(Throwable thrown) {
    reports.send(info, "exception", listener -> listener.onException(info, thrown));
  }

  /** A subscription is cancelled only once, so the rate of reports must not hide it. */
  void cutOff(Limit limit, String effect) {
    reports.sendOnce(listener -> listener.onLimit(info, limit, effect));
  }

  void lost(long events, String why) {
    reports.lost(info, events, why);
  }

  void close() {
    subscriptions.members().forEach(Receiver::cancel);
    ports.leave(this, membership);
    reports.flush();
  }

  @Override
  public void denied(String message) {
    reports.send(info, "denial", listener -> listener.onDenial(info, message));
  }

  @Override
  public void limitReached(Limit limit, String effect) {
    reports.send(info, limit, listener -> listener.onLimit(info, limit, effect));
  }
}
