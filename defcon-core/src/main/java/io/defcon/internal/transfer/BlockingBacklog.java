package io.defcon.internal.transfer;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.host.Port;
import io.defcon.internal.backpressure.Throttle;
import io.defcon.internal.dispatch.Tenant;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.port.PortGroup;
import io.defcon.internal.queue.Backlog;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The count of a queue that the host fills from a worker, such as the lines for a file. When it is
 * full, whatever feeds it waits, as for a mailbox. Thread-safe.
 */
public final class BlockingBacklog {
  private final Throttle throttle;
  private final Tenant own;

  BlockingBacklog(Tenant own, int events, @Nullable Consumer<String> cutOff) {
    this.own = own;
    this.throttle = own.newThrottle(events, cutOff);
  }

  /** Shows its backlog in a port's account. */
  public void chargeTo(Port port) {
    PortGroup.of(port).addBlocking(throttle.backlog);
  }

  /** In an inline handler. Counts its event in, and gives what counts it out. */
  public Runnable add(Event delivered) {
    ReceivedEvent event = (ReceivedEvent) delivered;
    Principal port = event.owner();
    return add(Tenant.of(SenderRole.of(port.author)), event.state(), port.in());
  }

  /** The same for a state that {@link EventTransfer#watch} shows. */
  public Runnable add(SharedEvent event, int revision) {
    return add(own, event.envelope.history().state(revision), null);
  }

  private Runnable add(Tenant receiver, EventParts state, @Nullable Label viewer) {
    Backlog.Weight weight = Throttle.weigh(state, viewer);
    throttle.backlog.add(weight);
    throttle.arrived(receiver, state, weight);
    return () -> throttle.backlog.remove(weight);
  }
}
