package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A stream, read with the JDK's WebSocket client or its HTTP client. */
final class Feed {
  enum Kind {
    SOCKET,
    EVENT_STREAM
  }

  private static final String END = "end";

  final CompletableFuture<String> closeFrame = new CompletableFuture<>();
  final CompletableFuture<ByteBuffer> pong = new CompletableFuture<>();
  final CompletableFuture<Void> heartbeat = new CompletableFuture<>();
  final List<String> ids = new CopyOnWriteArrayList<>();
  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
  private final CompletableFuture<Flow.Subscription> lines = new CompletableFuture<>();
  WebSocket socket;

  /** One that is stalled reads nothing until it is resumed. */
  Feed(Peer peer, Kind kind, String path, boolean stalled) {
    if (kind == Kind.SOCKET) {
      WebSocket.Builder builder = peer.http().newWebSocketBuilder();
      for (int i = 0; i < peer.headers().size(); i += 2) {
        builder.header(peer.headers().get(i), peer.headers().get(i + 1));
      }
      String uri = peer.site().gateway.uri().toString().replace("https", "wss");
      socket = builder.buildAsync(URI.create(uri + path), new Frames()).join();
    } else {
      HttpResponse<Flow.Publisher<List<ByteBuffer>>> response =
          peer.http()
              .sendAsync(peer.request(path).build(), HttpResponse.BodyHandlers.ofPublisher())
              .join();
      assertThat(response.statusCode()).isEqualTo(200);
      assertThat(response.headers().firstValue("Content-Type")).contains("text/event-stream");
      response.body().subscribe(HttpResponse.BodySubscribers.fromLineSubscriber(new Lines()));
    }
    if (!stalled) {
      resume();
    }
  }

  void resume() {
    if (socket != null) {
      socket.request(Long.MAX_VALUE);
    } else {
      lines.join().request(Long.MAX_VALUE);
    }
  }

  void drop() {
    if (socket != null) {
      socket.abort();
    } else {
      lines.join().cancel();
    }
  }

  boolean isEmpty() {
    return messages.isEmpty();
  }

  /** The next message as it was sent, or null at the end. */
  String nextText() {
    try {
      String text = messages.poll(30, TimeUnit.SECONDS);
      assertThat(text).as("a message in time").isNotNull();
      return text.equals(END) ? null : text;
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  JsonNode next() {
    String text = nextText();
    return text == null ? null : Contract.checkMessage(Peer.parse(text));
  }

  List<JsonNode> rest() {
    return Stream.generate(this::next).takeWhile(Objects::nonNull).toList();
  }

  List<String> restAsText() {
    return Stream.generate(this::nextText).takeWhile(Objects::nonNull).toList();
  }

  private final class Frames implements WebSocket.Listener {
    private final StringBuilder text = new StringBuilder();

    @Override
    public void onOpen(WebSocket opened) {}

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence data, boolean last) {
      text.append(data);
      if (last) {
        messages.add(text.toString());
        text.setLength(0);
      }
      return null;
    }

    @Override
    public CompletionStage<?> onPing(WebSocket from, ByteBuffer data) {
      heartbeat.complete(null);
      return null;
    }

    @Override
    public CompletionStage<?> onPong(WebSocket from, ByteBuffer data) {
      pong.complete(ByteBuffer.allocate(data.remaining()).put(data).flip());
      return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
      closeFrame.complete(code + " " + reason);
      messages.add(END);
      return null;
    }

    @Override
    public void onError(WebSocket from, Throwable error) {
      closeFrame.completeExceptionally(error);
      messages.add(END);
    }
  }

  private final class Lines implements Flow.Subscriber<String> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      lines.complete(subscription);
    }

    @Override
    public void onNext(String line) {
      if (line.startsWith("id: ")) {
        ids.add(line.substring(4));
      } else if (line.equals(":")) {
        heartbeat.complete(null);
      } else if (!line.isEmpty()) {
        messages.add(line.startsWith("data: ") ? line.substring(6) : "not data: " + line);
      }
    }

    @Override
    public void onError(Throwable error) {
      messages.add(END);
    }

    @Override
    public void onComplete() {
      messages.add(END);
    }
  }
}
