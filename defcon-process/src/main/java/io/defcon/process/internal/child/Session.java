package io.defcon.process.internal.child;

import io.defcon.FreezableBytes;
import io.defcon.process.internal.wire.Channel;
import io.defcon.process.internal.wire.Faults;
import io.defcon.process.internal.wire.Kind;
import io.defcon.process.internal.wire.Message;
import io.defcon.process.internal.wire.References;
import io.defcon.process.internal.wire.WireException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Serves one connection, on a thread of its own. The parent opens one for each of its threads that
 * is in a callback.
 */
final class Session implements Runnable {
  private final House house;
  private final Channel line;
  private final List<Object> pieces = new ArrayList<>();

  Session(House house, Channel line) {
    this.house = house;
    this.line = line;
  }

  @Override
  public void run() {
    try {
      line.greet();
      while (true) {
        serve(line.receive(this::references));
      }
    } catch (WireException | ClassNotFoundException | RuntimeException | Error e) {
      System.err.println(e); // The parent sees the line close, and ends this JVM.
    } catch (IOException e) {
      // The parent has hung up.
    } finally {
      line.close();
    }
  }

  private References references(Kind kind, long number) throws WireException {
    return kind.isCallback() || kind == Kind.QUEUED
        ? house.resident(number).claims
        : References.NONE;
  }

  private void serve(Message request) throws IOException, ClassNotFoundException {
    switch (request.kind()) {
      case PIECE -> {
        Object piece = request.take(Object.class);
        pieces.add(piece instanceof FreezableBytes bytes ? bytes.toByteArray() : piece);
      }
      case LOAD -> load(request);
      case FORGET -> request.takeAll(Long.class).forEach(house::forget);
      case SWEEP -> {
        if (request.number() == 1) {
          System.gc();
        }
        house.sweep(line);
        line.send(Kind.DONE, 0, List.of(), References.NONE);
      }
      case CREATE -> house.create(request);
      case BATCH -> runBatch(request.takeAll(Long.class));
      default -> callback(request, null);
    }
  }

  /** All of it is read first, so that a call's answer is the next thing on the line. */
  private void runBatch(List<Long> tagIds) throws IOException {
    List<Message> deliveries = new ArrayList<>();
    for (Message next = line.receive(this::references);
        next.kind() != Kind.GO;
        next = line.receive(this::references)) {
      deliveries.add(next);
    }
    BatchRun batch = new BatchRun(tagIds);
    for (int i = 0; i < deliveries.size() && !batch.isOver(); i++) {
      callback(deliveries.get(i), batch);
    }
  }

  private void callback(Message request, @Nullable BatchRun batch) throws IOException {
    try {
      house.resident(request.number()).serve(request, line, batch);
    } catch (IOException e) {
      house.forget(request.number());
      throw e;
    }
  }

  private void load(Message request) throws IOException {
    try {
      house.load(request, pieces);
      line.send(Kind.DONE, 0, List.of(), References.NONE);
    } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
      line.send(Kind.FAILED, 0, Faults.write(e, new ArrayList<>()), References.NONE);
    } finally {
      pieces.clear();
    }
  }
}
