package io.defcon.process.internal.child;

import static java.util.Objects.requireNonNull;

import io.defcon.formats.bytes.WireException;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.internal.childjvm.inside.ChildJvmUnit;
import io.defcon.process.internal.wire.ExceptionCodec;
import io.defcon.process.internal.wire.MessageChannel;
import io.defcon.process.internal.wire.MessageKind;
import io.defcon.process.internal.wire.UnitCall;
import io.defcon.process.internal.wire.WireMessage;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries one unit's calls to the parent, over the channel of the callback that is running. */
final class CallSender {
  /** Takes the results of a call. */
  interface Reader<T> {
    T read(WireMessage results) throws WireException;
  }

  private final ChildUnit unit;
  private final ChildJvmUnit guest;
  private final ChildReferences references;
  private @Nullable MessageChannel channel;
  private @Nullable IOException broken;

  /** The batch that the callback is part of, if any. */
  @Nullable BatchRun batch;

  /** The weight of the calls on events since the parent last had the word. */
  private long unanswered;

  CallSender(ChildUnit unit) {
    this.unit = unit;
    this.guest = unit.guest;
    this.references = unit.references;
  }

  void use(MessageChannel current, @Nullable BatchRun running) {
    batch = running;
    channel = current;
    unanswered = 0;
  }

  void checkUnbroken() throws IOException {
    if (broken != null) {
      throw broken;
    }
  }

  /** Does not wait if the call is {@code certain} to succeed. */
  void call(boolean certain, UnitCall call, Object... arguments) {
    if (!certain || unanswered > UnitCall.MAX_UNANSWERED / 2) {
      ask(call, List.of(arguments), results -> results);
      return;
    }
    begin(call);
    try {
      long weight = channel().send(MessageKind.TELL, call.number(), List.of(arguments), references);
      unanswered += call.isOnEvent() ? weight : 0;
    } catch (IOException e) {
      throw hangUp(e);
    }
  }

  void flush() {
    try {
      channel().flush();
    } catch (IOException e) {
      throw hangUp(e);
    }
  }

  /** Sends a line of text at once, since this JVM may be about to end. Never throws. */
  void report(UnitCall call, String text) {
    try {
      channel()
          .send(MessageKind.TELL, call.number(), List.of(TransferAccess.clip(text)), references);
      channel().flush();
    } catch (IOException e) {
      Error unused = hangUp(e);
    }
  }

  <T> T ask(Class<T> result, UnitCall call, Object... arguments) {
    return ask(call, List.of(arguments), results -> results.take(result));
  }

  <T> T ask(UnitCall call, List<?> arguments, Reader<T> reader) {
    begin(call);
    try {
      MessageChannel to = channel();
      to.send(MessageKind.ASK, call.number(), arguments, references);
      WireMessage answer = to.receive((kind, number) -> references, this::checkWanted);
      while (answer.kind().isCallback()) {
        unit.serve(answer, to, null); // It has come while a pull unit waits.
        answer = to.receive((kind, number) -> references, this::checkWanted);
      }
      unanswered = 0;
      return switch (answer.kind()) {
        case RETURN -> reader.read(answer);
        case THROW -> throw ExceptionCodec.raise(ExceptionCodec.readBrief(answer));
        case UNWIND -> throw guest.stop();
        default -> throw answer.unexpected();
      };
    } catch (IOException e) {
      throw hangUp(e);
    }
  }

  private void begin(UnitCall call) {
    guest.check();
    if (batch != null && call.changesDeliveries()) {
      batch.end();
    }
  }

  /** The decoder is not woven, so a unit that overruns in it would end this JVM. */
  private void checkWanted(MessageKind kind) {
    if (kind == MessageKind.RETURN && guest.overrun() != null) {
      throw guest.stop();
    }
  }

  private MessageChannel channel() {
    return requireNonNull(channel);
  }

  private Error hangUp(IOException why) {
    broken = broken == null ? why : broken;
    return guest.abandon();
  }
}
