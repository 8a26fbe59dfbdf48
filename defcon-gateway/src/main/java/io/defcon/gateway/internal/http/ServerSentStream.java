package io.defcon.gateway.internal.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.defcon.gateway.internal.stream.CloseReason;
import io.defcon.gateway.internal.stream.StreamConnection;
import io.defcon.gateway.internal.stream.StreamIds;
import io.defcon.gateway.internal.stream.StreamMessage;
import io.defcon.gateway.internal.stream.StreamQueue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** A stream as server-sent events. JSON on one line cannot end a field, whatever it holds. */
final class ServerSentStream implements StreamConnection {
  private final StreamQueue queue;
  private final Callback sent;
  private final Response response;
  private final Callback exchange;
  private final AtomicBoolean over = new AtomicBoolean();
  private final EndPoint connection;

  ServerSentStream(StreamQueue queue, Response response, Callback exchange) {
    this.queue = queue;
    this.sent = Callback.from(queue::sent, failure -> queue.abort());
    this.response = response;
    this.exchange = exchange;
    this.connection = response.getRequest().getConnectionMetaData().getConnection().getEndPoint();
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/event-stream");
  }

  @Override
  public void send(List<StreamMessage> messages, StreamIds ids) {
    List<ByteBuffer> writes = new ArrayList<>(1);
    ByteArrayOutputStream small = new ByteArrayOutputStream(0);
    for (StreamMessage message : messages) {
      String id = ids.of(message);
      for (ByteBuffer piece :
          message.between(id == null ? "data: " : "id: " + id + "\ndata: ", id, "\n\n")) {
        if (piece.remaining() > StreamMessage.MAX_COPIED_BYTES) {
          writes.add(ByteBuffer.wrap(small.toByteArray()));
          writes.add(piece);
          small.reset();
        } else {
          small.write(piece.array(), piece.arrayOffset(), piece.remaining());
        }
      }
    }
    writes.add(ByteBuffer.wrap(small.toByteArray()));
    write(writes.iterator());
  }

  private void write(Iterator<ByteBuffer> writes) {
    ByteBuffer next = writes.next();
    response.write(
        false, next, writes.hasNext() ? Callback.from(() -> write(writes), sent::failed) : sent);
  }

  @Override
  public void heartbeat() {
    response.write(false, US_ASCII.encode(":\n\n"), sent);
  }

  @Override
  public boolean isAnswered() {
    return false;
  }

  @Override
  public void end(CloseReason reason, StreamMessage last) {
    response.write(
        true,
        last.between("data: ", null, "\n\n").get(0),
        Callback.from(
            () -> {
              if (!over.getAndSet(true)) {
                exchange.succeeded();
              }
              queue.abort();
            },
            sent::failed));
  }

  @Override
  public void abort() {
    if (!over.getAndSet(true)) {
      IOException lost = new EofException("The stream was dropped.");
      connection.close(lost);
      exchange.failed(lost);
    }
  }
}
