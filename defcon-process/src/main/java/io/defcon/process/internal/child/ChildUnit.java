package io.defcon.process.internal.child;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.ManagedUnit;
import io.defcon.PullContext;
import io.defcon.PullUnit;
import io.defcon.StatefulUnit;
import io.defcon.Unit;
import io.defcon.formats.bytes.WireException;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.internal.childjvm.inside.ChildJvmUnit;
import io.defcon.process.internal.wire.ExceptionCodec;
import io.defcon.process.internal.wire.ExitStatus;
import io.defcon.process.internal.wire.MessageChannel;
import io.defcon.process.internal.wire.MessageKind;
import io.defcon.process.internal.wire.UnitCall;
import io.defcon.process.internal.wire.WireMessage;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One unit of this JVM, and its callbacks. */
final class ChildUnit implements ChildJvmUnit.Surroundings {
  final ChildReferences references;
  final ChildJvmUnit guest;
  final CallSender calls;
  private final RemoteContext context;
  private @Nullable Unit unit;

  /** Whether the innermost callback is a pull unit's {@code run}. */
  boolean inRun;

  // Its clocks, which the parent sets at each callback.
  private @Nullable Instant simulatedNow;
  private long parentNanos;
  private long clocksSetAt;
  private long latestNanos = Long.MIN_VALUE;

  ChildUnit(Class<?> type, Map<String, Class<?>> shared, Limits limits) {
    references = new ChildReferences(shared);
    guest = new ChildJvmUnit(type, limits, this);
    calls = new CallSender(this);
    context =
        PullUnit.class.isAssignableFrom(type)
            ? new RemotePullContext(this, limits)
            : new RemoteContext(this, limits);
  }

  /**
   * Runs a callback and says how it ended. The lock hands the unit from one connection's thread to
   * the next.
   */
  synchronized void serve(WireMessage request, MessageChannel channel, @Nullable BatchRun batch)
      throws IOException {
    if (batch == null) {
      setClocks(request);
    }
    List<Object> results = new ArrayList<>(0);
    ChildJvmUnit.Callback callback = callback(request, results);
    boolean wasInRun = inRun;
    inRun = request.kind() == MessageKind.RUN;
    context.published = 0;
    calls.use(channel, batch);
    Throwable fault = guest.call(callback);
    inRun = wasInRun;
    calls.checkUnbroken();
    Limit overrun = guest.overrun();
    if (batch != null && (overrun != null || fault != null)) {
      batch.end(); // The parent may end the unit.
    }
    if (overrun != null) {
      List<@Nullable Object> report = new ArrayList<>(List.of(overrun));
      channel.send(
          MessageKind.OVERRAN,
          0,
          ExceptionCodec.write(fault == null ? untraced() : fault, report),
          references);
      return;
    } else if (fault == null) {
      try {
        channel.send(
            MessageKind.DONE, batch != null && batch.goesOn() ? 1 : 0, results, references);
        return;
      } catch (LimitExceededException | IllegalArgumentException e) {
        fault = e;
      }
    }
    channel.send(MessageKind.FAILED, 0, ExceptionCodec.write(fault, new ArrayList<>()), references);
  }

  private static Throwable untraced() {
    Throwable blank = new IllegalStateException();
    blank.setStackTrace(new StackTraceElement[0]);
    return blank;
  }

  private ChildJvmUnit.Callback callback(WireMessage request, List<Object> results)
      throws WireException {
    switch (request.kind()) {
      case START -> {
        context.configure(request);
        return () -> {
          unit = guest.construct();
          unit.start(context);
        };
      }
      case DELIVER, QUEUED -> {
        long subscription = request.take(Long.class);
        EventHandler handler =
            subscription == 0 ? ((ManagedUnit) unit())::onEvent : context.handler(subscription);
        Event event = RemoteEvent.received(context, request);
        return () -> handler.onEvent(event);
      }
      case FIRE -> {
        return context.takeTask(request.take(Long.class))::run;
      }
      case RUN -> {
        return () -> ((PullUnit) unit()).run((PullContext) context);
      }
      case SNAPSHOT -> {
        return () -> results.add(TransferAccess.freeze(((StatefulUnit) unit()).snapshot()));
      }
      case STOP -> {
        return unit()::onStop;
      }
      default -> throw request.unexpected();
    }
  }

  private Unit unit() {
    return requireNonNull(unit);
  }

  void setClocks(WireMessage from) throws WireException {
    simulatedNow = from.maybe(Instant.class);
    parentNanos = from.take(Long.class);
    clocksSetAt = System.nanoTime();
  }

  @Override
  public Instant now() {
    return simulatedNow != null ? simulatedNow : Instant.now();
  }

  @Override
  public long nanoTime() {
    long passed = simulatedNow != null ? 0 : System.nanoTime() - clocksSetAt;
    latestNanos = Math.max(latestNanos, parentNanos + passed);
    return latestNanos;
  }

  @Override
  public long nextSeed() {
    return calls.ask(Long.class, UnitCall.SEED);
  }

  @Override
  public void printed(String text) {
    calls.report(UnitCall.LOG, text);
  }

  @Override
  public void denied(String message) {
    calls.report(UnitCall.DENIED, message);
  }

  @Override
  public void stuck(Limit limit) {
    Runtime.getRuntime().halt(ExitStatus.STUCK);
  }
}
