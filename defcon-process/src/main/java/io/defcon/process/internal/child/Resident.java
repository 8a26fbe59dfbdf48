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
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.internal.childjvm.inside.ChildJvmUnit;
import io.defcon.process.internal.wire.Call;
import io.defcon.process.internal.wire.Channel;
import io.defcon.process.internal.wire.Exit;
import io.defcon.process.internal.wire.Faults;
import io.defcon.process.internal.wire.Kind;
import io.defcon.process.internal.wire.Message;
import io.defcon.process.internal.wire.WireException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One unit of this JVM, and its callbacks. */
final class Resident implements ChildJvmUnit.Surroundings {
  final Claims claims;
  final Clocks clocks = new Clocks();
  final ChildJvmUnit guest;
  final Uplink uplink;
  private final RemoteContext context;
  private @Nullable Unit unit;

  /** Whether the innermost callback is a pull unit's {@code run}. */
  boolean inRun;

  Resident(Class<?> type, Map<String, Class<?>> shared, Limits limits) {
    claims = new Claims(shared);
    guest = new ChildJvmUnit(type, limits, this);
    uplink = new Uplink(guest, claims, (request, line) -> serve(request, line, null));
    context =
        PullUnit.class.isAssignableFrom(type)
            ? new RemotePullContext(this, limits)
            : new RemoteContext(this, limits);
  }

  /**
   * Runs a callback and says how it ended. The lock hands the unit from one session's thread to the
   * next.
   */
  synchronized void serve(Message request, Channel line, @Nullable BatchRun batch)
      throws IOException {
    if (batch == null) {
      clocks.set(request);
    }
    List<Object> results = new ArrayList<>(0);
    ChildJvmUnit.Callback callback = callback(request, results);
    boolean wasInRun = inRun;
    inRun = request.kind() == Kind.RUN;
    context.published = 0;
    uplink.use(line, batch);
    Throwable fault = guest.call(callback);
    inRun = wasInRun;
    uplink.checkUnbroken();
    Limit overrun = guest.overrun();
    if (batch != null && (overrun != null || fault != null)) {
      batch.end(); // The parent may end the unit.
    }
    if (overrun != null) {
      List<@Nullable Object> report = new ArrayList<>(List.of(overrun));
      line.send(Kind.OVERRAN, 0, Faults.write(fault == null ? untraced() : fault, report), claims);
      return;
    } else if (fault == null) {
      try {
        line.send(Kind.DONE, batch != null && batch.goesOn() ? 1 : 0, results, claims);
        return;
      } catch (LimitExceededException | IllegalArgumentException e) {
        fault = e;
      }
    }
    line.send(Kind.FAILED, 0, Faults.write(fault, new ArrayList<>()), claims);
  }

  private static Throwable untraced() {
    Throwable blank = new IllegalStateException();
    blank.setStackTrace(new StackTraceElement[0]);
    return blank;
  }

  private ChildJvmUnit.Callback callback(Message request, List<Object> results)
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

  @Override
  public Instant now() {
    return clocks.now();
  }

  @Override
  public long nanoTime() {
    return clocks.nanoTime();
  }

  @Override
  public long nextSeed() {
    return uplink.ask(Long.class, Call.SEED);
  }

  @Override
  public void printed(String line) {
    uplink.report(Call.LOG, line);
  }

  @Override
  public void denied(String message) {
    uplink.report(Call.DENIED, message);
  }

  @Override
  public void stuck(Limit limit) {
    Runtime.getRuntime().halt(Exit.STUCK);
  }
}
