package io.defcon.internal.port;

import io.defcon.EventHandler;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.host.UnitInfo;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Parts;
import io.defcon.internal.flow.Received;
import io.defcon.internal.index.Reader;
import io.defcon.internal.queue.Roster;
import io.defcon.internal.report.Identity;
import io.defcon.internal.report.Reports;

/** What a port and a tap have in common: a label, a name, a tenant, reports and subscriptions. */
final class Endpoint extends Reader {
  final Ports ports;
  final PortGroup group;
  final Reports reports;
  final Roster<Receiver> subscriptions = new Roster<>();
  private final UnitInfo info;
  private final Roster<Endpoint>.Seat seat;

  Endpoint(Ports ports, PortGroup group, String name, Label label) {
    super(
        Kind.PORT,
        new Labels(label, label),
        group.tenant.quota,
        new Role(name, group.tenant).newAuthor());
    this.ports = ports;
    this.group = group;
    this.info = new Identity(name, name, label, label);
    this.reports = ports.dispatcher.newReports(name, quota);
    this.seat = group.add(this);
  }

  @Override
  public void deliver(EventHandler handler, Received event) {
    try {
      handler.onEvent(event);
      Parts state = event.release();
      if (state != null) {
        group.tenant.worker().outbox.release(state, role(), null);
      }
    } catch (Throwable e) {
      event.abandon();
      threw(e);
    }
  }

  Role role() {
    return Role.of(author);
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
    ports.leave(this, seat);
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
