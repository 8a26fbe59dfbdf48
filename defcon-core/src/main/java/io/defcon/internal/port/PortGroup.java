package io.defcon.internal.port;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.host.Port;
import io.defcon.host.PortUsage;
import io.defcon.internal.dispatch.Tenant;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.MemberList;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The open ports of one name, which are one tenant. Thread-safe. */
public final class PortGroup implements Tenant.Members {
  private record Use(Duration cpuTime, long allocatedBytes, long backlog, long backlogBytes)
      implements PortUsage {}

  /** Its account, and its place among the workers. */
  public final Tenant tenant;

  final MemberList<Endpoint> endpoints = new MemberList<>();

  /** Every label that one of its ports has had. */
  private final Set<Label> labels = new CopyOnWriteArraySet<>();

  /** The queues of the host's own that its handlers fill. */
  private final Set<Backlog> blocking = new CopyOnWriteArraySet<>();

  private volatile @Nullable Runnable onCutOff;

  PortGroup(Tenant tenant) {
    this.tenant = tenant;
  }

  /** That of a port from this module. */
  public static PortGroup of(Port port) {
    return ((HostPort) port).group();
  }

  /** Publishes through a port from this module, whatever the backlog. */
  public static void force(Port port, Event event) {
    ((HostPort) port).force(event);
  }

  /** Has something run after its subscriptions have been cancelled for being too slow. */
  public void whenCutOff(Runnable action) {
    onCutOff = action;
  }

  /** Counts a queue of the host's own as its backlog. */
  public void addBlocking(Backlog backlog) {
    blocking.add(backlog);
  }

  MemberList<Endpoint>.Membership add(Endpoint endpoint) {
    labels.add(endpoint.in());
    return endpoints.add(endpoint);
  }

  Stream<Backlog> mailboxes() {
    return subscriptions().flatMap(each -> Stream.ofNullable(each.backlog()));
  }

  PortUsage usage() {
    List<Backlog> own = Stream.concat(mailboxes(), blocking.stream()).toList();
    return new Use(
        tenant.cpuTime(),
        tenant.allocatedBytes(),
        tenant.waitingEvents() + own.stream().mapToLong(Backlog::events).sum(),
        tenant.waitingBytes() + own.stream().mapToLong(Backlog::bytes).sum());
  }

  private Stream<PortReceiver> subscriptions() {
    return endpoints.members().stream()
        .flatMap(endpoint -> endpoint.subscriptions.members().stream())
        .map(PortReceiver.class::cast);
  }

  @Override
  public void movedTo(Worker worker) {}

  @Override
  public boolean maySee(Label part) {
    return labels.stream().anyMatch(part::canFlowTo);
  }

  @Override
  public void limitReached(Limit limit, String effect) {
    endpoints.members().stream().findFirst().ifPresent(first -> first.limitReached(limit, effect));
  }

  @Override
  public void lost(long events, String why) {
    endpoints.members().stream().findFirst().ifPresent(first -> first.lost(events, why));
  }

  @Override
  public void fail(Limit limit, String reason) {
    String message =
        reason
            + " Its subscriptions were cancelled. Make their filters or inline handlers quicker.";
    endpoints.members().stream().findFirst().ifPresent(first -> first.cutOff(limit, message));
    subscriptions().forEach(each -> each.end(message, 0));
    Runnable action = onCutOff;
    if (action != null) {
      action.run();
    }
  }
}
