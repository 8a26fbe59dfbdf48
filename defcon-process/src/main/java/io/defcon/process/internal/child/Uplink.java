package io.defcon.process.internal.child;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.internal.childjvm.inside.ChildJvmUnit;
import io.defcon.process.internal.wire.Call;
import io.defcon.process.internal.wire.Channel;
import io.defcon.process.internal.wire.Faults;
import io.defcon.process.internal.wire.Kind;
import io.defcon.process.internal.wire.Message;
import io.defcon.process.internal.wire.WireException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries one unit's calls to the parent, over the line of the callback that is running. */
final class Uplink {
  /** Runs a callback that arrives while a pull unit waits. */
  interface Nested {
    void serve(Message request, Channel line) throws IOException;
  }

  /** Takes the results of a call. */
  interface Reader<T> {
    T read(Message results) throws WireException;
  }

  private final ChildJvmUnit guest;
  private final Claims claims;
  private final Nested nested;
  private @Nullable Channel line;
  private @Nullable IOException broken;

  /** The batch that the callback is part of, if any. */
  @Nullable BatchRun batch;

  /** The weight of the calls on events since the parent last had the word. */
  private long unanswered;

  Uplink(ChildJvmUnit guest, Claims claims, Nested nested) {
    this.guest = guest;
    this.claims = claims;
    this.nested = nested;
  }

  void use(Channel current, @Nullable BatchRun running) {
    batch = running;
    line = current;
    unanswered = 0;
  }

  void checkUnbroken() throws IOException {
    if (broken != null) {
      throw broken;
    }
  }

  /** Does not wait if the call is {@code certain} to succeed. */
  void call(boolean certain, Call call, Object... arguments) {
    if (!certain || unanswered > Call.MAX_UNANSWERED / 2) {
      ask(call, List.of(arguments), results -> results);
      return;
    }
    begin(call);
    try {
      long weight = line().send(Kind.TELL, call.number(), List.of(arguments), claims);
      unanswered += call.isOnEvent() ? weight : 0;
    } catch (IOException e) {
      throw hangUp(e);
    }
  }

  void flush() {
    try {
      line().flush();
    } catch (IOException e) {
      throw hangUp(e);
    }
  }

  /** Sends a line of text at once, since this JVM may be about to end. Never throws. */
  void report(Call call, String text) {
    try {
      line().send(Kind.TELL, call.number(), List.of(TransferAccess.clip(text)), claims);
      line().flush();
    } catch (IOException e) {
      Error unused = hangUp(e);
    }
  }

  <T> T ask(Class<T> result, Call call, Object... arguments) {
    return ask(call, List.of(arguments), results -> results.take(result));
  }

  <T> T ask(Call call, List<?> arguments, Reader<T> reader) {
    begin(call);
    try {
      Channel to = line();
      to.send(Kind.ASK, call.number(), arguments, claims);
      Message answer = to.receive((kind, number) -> claims, this::checkWanted);
      while (answer.kind().isCallback()) {
        nested.serve(answer, to);
        answer = to.receive((kind, number) -> claims, this::checkWanted);
      }
      unanswered = 0;
      return switch (answer.kind()) {
        case RETURN -> reader.read(answer);
        case THROW -> throw Faults.raise(Faults.readBrief(answer));
        case UNWIND -> throw guest.stop();
        default -> throw answer.unexpected();
      };
    } catch (IOException e) {
      throw hangUp(e);
    }
  }

  private void begin(Call call) {
    guest.check();
    if (batch != null && call.changesDeliveries()) {
      batch.end();
    }
  }

  /** The decoder is not woven, so a unit that overruns in it would end this JVM. */
  private void checkWanted(Kind kind) {
    if (kind == Kind.RETURN && guest.overrun() != null) {
      throw guest.stop();
    }
  }

  private Channel line() {
    return requireNonNull(line);
  }

  private Error hangUp(IOException why) {
    broken = broken == null ? why : broken;
    return guest.abandon();
  }
}
