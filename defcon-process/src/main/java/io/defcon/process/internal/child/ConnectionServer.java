package io.defcon.process.internal.child;

import io.defcon.FreezableBytes;
import io.defcon.formats.bytes.ValueReferences;
import io.defcon.formats.bytes.WireException;
import io.defcon.process.internal.wire.ExceptionCodec;
import io.defcon.process.internal.wire.MessageChannel;
import io.defcon.process.internal.wire.MessageKind;
import io.defcon.process.internal.wire.WireMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Serves one connection, on a thread of its own. The parent opens one for each of its threads that
 * is in a callback.
 */
final class ConnectionServer implements Runnable {
  private final ChildRegistry registry;
  private final MessageChannel channel;
  private final List<Object> pieces = new ArrayList<>();

  ConnectionServer(ChildRegistry registry, MessageChannel channel) {
    this.registry = registry;
    this.channel = channel;
  }

  @Override
  public void run() {
    try {
      channel.greet();
      while (true) {
        serve(channel.receive(this::references));
      }
    } catch (WireException | ClassNotFoundException | RuntimeException | Error e) {
      System.err.println(e); // The parent sees the channel close, and ends this JVM.
    } catch (IOException e) {
      // The parent has hung up.
    } finally {
      channel.close();
    }
  }

  private ValueReferences references(MessageKind kind, long number) throws WireException {
    return kind.isCallback() || kind == MessageKind.QUEUED
        ? registry.unit(number).references
        : ValueReferences.NONE;
  }

  private void serve(WireMessage request) throws IOException, ClassNotFoundException {
    switch (request.kind()) {
      case PIECE -> {
        Object piece = request.take(Object.class);
        pieces.add(piece instanceof FreezableBytes bytes ? bytes.toByteArray() : piece);
      }
      case LOAD -> load(request);
      case FORGET -> request.takeAll(Long.class).forEach(registry::forget);
      case SWEEP -> {
        if (request.number() == 1) {
          System.gc();
        }
        registry.sweep(channel);
        channel.send(MessageKind.DONE, 0, List.of(), ValueReferences.NONE);
      }
      case CREATE -> registry.create(request);
      case BATCH -> runBatch(request.takeAll(Long.class));
      default -> callback(request, null);
    }
  }

  /** All of it is read first, so that a call's answer is the next thing on the channel. */
  private void runBatch(List<Long> tagIds) throws IOException {
    List<WireMessage> deliveries = new ArrayList<>();
    for (WireMessage next = channel.receive(this::references);
        next.kind() != MessageKind.GO;
        next = channel.receive(this::references)) {
      deliveries.add(next);
    }
    BatchRun batch = new BatchRun(tagIds);
    for (int i = 0; i < deliveries.size() && !batch.isOver(); i++) {
      callback(deliveries.get(i), batch);
    }
  }

  private void callback(WireMessage request, @Nullable BatchRun batch) throws IOException {
    try {
      registry.unit(request.number()).serve(request, channel, batch);
    } catch (IOException e) {
      registry.forget(request.number());
      throw e;
    }
  }

  private void load(WireMessage request) throws IOException {
    try {
      registry.load(request, pieces);
      channel.send(MessageKind.DONE, 0, List.of(), ValueReferences.NONE);
    } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
      channel.send(
          MessageKind.FAILED, 0, ExceptionCodec.write(e, new ArrayList<>()), ValueReferences.NONE);
    } finally {
      pieces.clear();
    }
  }
}
