package io.defcon.gateway.internal.http;

import static java.util.Objects.requireNonNull;

import io.defcon.gateway.internal.stream.CloseReason;
import io.defcon.gateway.internal.stream.StreamConnection;
import io.defcon.gateway.internal.stream.StreamIds;
import io.defcon.gateway.internal.stream.StreamMessage;
import io.defcon.gateway.internal.stream.StreamQueue;
import java.nio.ByteBuffer;
import java.util.List;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.core.CloseStatus;
import org.eclipse.jetty.websocket.core.CoreSession;
import org.eclipse.jetty.websocket.core.Frame;
import org.eclipse.jetty.websocket.core.FrameHandler;
import org.eclipse.jetty.websocket.core.OpCode;
import org.jspecify.annotations.Nullable;

/** A stream as a WebSocket, with one text message for each of the stream's. */
final class WebSocketStream implements StreamConnection, FrameHandler {
  private final StreamQueue queue;
  private final Callback sent;
  private volatile @Nullable CoreSession session;
  private volatile boolean closed;

  WebSocketStream(StreamQueue queue) {
    this.queue = queue;
    this.sent = Callback.from(queue::sent, failure -> queue.abort());
  }

  @Override
  public void onOpen(CoreSession opened, Callback callback) {
    session = opened;
    callback.succeeded();
    opened.demand();
    queue.start(this);
  }

  @Override
  public void onFrame(Frame frame, Callback callback) {
    CoreSession open = requireNonNull(session);
    queue.heard();
    if (frame.getOpCode() == OpCode.PING) {
      // The next frame is not read before this answer has left, so answers cannot pile up.
      Frame pong =
          new Frame(
              OpCode.PONG,
              frame.hasPayload() ? BufferUtil.copy(frame.getPayload()) : BufferUtil.EMPTY_BUFFER);
      callback.succeeded();
      open.sendFrame(pong, Callback.from(open::demand), false);
      return;
    } else if (frame.isDataFrame()) {
      queue.end(CloseReason.UNEXPECTED_MESSAGE);
    }
    callback.succeeded();
    if (frame.getOpCode() != OpCode.CLOSE) {
      open.demand();
    }
  }

  @Override
  public void onError(Throwable cause, Callback callback) {
    callback.succeeded();
  }

  @Override
  public void onClosed(CloseStatus status, Callback callback) {
    closed = true;
    queue.abort();
    callback.succeeded();
  }

  @Override
  public void send(List<StreamMessage> messages, StreamIds ids) {
    for (int i = 0; i < messages.size(); i++) {
      boolean last = i == messages.size() - 1;
      send(messages.get(i), ids.of(messages.get(i)), last ? sent : Callback.NOOP, last);
    }
  }

  private void send(StreamMessage message, @Nullable String id, Callback done, boolean flush) {
    CoreSession open = requireNonNull(session);
    List<ByteBuffer> pieces = message.between("", id, "");
    for (int i = 0; i < pieces.size(); i++) {
      boolean last = i == pieces.size() - 1;
      Frame frame = new Frame(i == 0 ? OpCode.TEXT : OpCode.CONTINUATION, last, pieces.get(i));
      open.sendFrame(frame, last ? done : Callback.NOOP, !(last && flush));
    }
  }

  @Override
  public void heartbeat() {
    requireNonNull(session).sendFrame(new Frame(OpCode.PING), sent, false);
  }

  @Override
  public boolean isAnswered() {
    return true;
  }

  @Override
  public void end(CloseReason reason, StreamMessage last) {
    CoreSession open = requireNonNull(session);
    send(last, null, Callback.NOOP, false);
    // The queue hears through onClosed. Until the client has answered, dropping the connection
    // could lose it the last messages.
    open.close(reason.code, reason.reason(), Callback.from(() -> {}, sent::failed));
  }

  @Override
  public void abort() {
    if (!closed) {
      requireNonNull(session).abort();
    }
  }
}
