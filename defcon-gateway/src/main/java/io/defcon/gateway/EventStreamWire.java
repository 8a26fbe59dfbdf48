package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;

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
final class EventStreamWire implements Wire {
  private final Response response;
  private final Callback exchange;

  /** Where there is one subscription, a browser that reconnects says which match it had last. */
  private final boolean numbered;

  private final AtomicBoolean over = new AtomicBoolean();
  private final EndPoint connection;

  EventStreamWire(Response response, Callback exchange, boolean numbered) {
    this.response = response;
    this.exchange = exchange;
    this.numbered = numbered;
    this.connection = response.getRequest().getConnectionMetaData().getConnection().getEndPoint();
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/event-stream");
  }

  @Override
  public void send(List<Message> messages, Callback done) {
    List<ByteBuffer> writes = new ArrayList<>(1);
    ByteArrayOutputStream small = new ByteArrayOutputStream(0);
    for (Message message : messages) {
      boolean hasId = numbered && message.subscription() != null;
      for (ByteBuffer piece :
          message.between(hasId ? "id: " + message.seq() + "\ndata: " : "data: ", "\n\n")) {
        if (piece.remaining() > Message.MAX_COPIED_BYTES) {
          writes.add(ByteBuffer.wrap(small.toByteArray()));
          writes.add(piece);
          small.reset();
        } else {
          small.write(piece.array(), piece.arrayOffset(), piece.remaining());
        }
      }
    }
    writes.add(ByteBuffer.wrap(small.toByteArray()));
    write(writes.iterator(), done);
  }

  private void write(Iterator<ByteBuffer> writes, Callback done) {
    ByteBuffer next = writes.next();
    response.write(
        false,
        next,
        writes.hasNext() ? Callback.from(() -> write(writes, done), done::failed) : done);
  }

  @Override
  public void heartbeat(Callback done) {
    response.write(false, US_ASCII.encode(":\n\n"), done);
  }

  @Override
  public void end(Ending ending, Callback done) {
    response.write(
        true,
        ending.message().between("data: ", "\n\n").get(0),
        Callback.from(
            () -> {
              if (!over.getAndSet(true)) {
                exchange.succeeded();
              }
              done.succeeded();
            },
            done::failed));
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
