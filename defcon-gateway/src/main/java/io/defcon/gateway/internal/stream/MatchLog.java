package io.defcon.gateway.internal.stream;

import io.defcon.gateway.internal.json.GatewayJson;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Numbers one client's matches, hands them to its streams, and keeps the latest for a stream that
 * resumes. Thread-safe.
 *
 * <p>A match is kept whether or not it was written, since a dead connection takes writes too. The
 * room is the client's alone and of a fixed size, so neither a number nor a gap depends on an event
 * that it may not see, or on what others do.
 */
final class MatchLog {
  private static final int STREAM_VERSION = 1;
  private static final String FORGOTTEN =
      "These came while you were not reading, and are no longer kept. Come back sooner.";

  /** One subscription's part of the log. */
  static final class Source {
    final String id = UUID.randomUUID().toString();

    /** Whether streams of all subscriptions carry it. */
    private final boolean isListed;

    // Changed under the log's lock.
    private final List<StreamQueue> readers = new ArrayList<>(1);
    private volatile long seq;
    private boolean ended;

    Source(boolean isListed) {
      this.isListed = isListed;
    }

    long seq() {
      return seq;
    }
  }

  private final OpenStreams openStreams;

  // Guarded by this.
  private Deque<StreamMessage> kept = new ArrayDeque<>(1);
  private long keptBytes;
  private final List<StreamQueue> readersOfAll = new ArrayList<>(1);
  private StreamIds idsOfAll = StreamIds.newForAll();

  /** How many matches the listed subscriptions have had, and how many of those are not kept. */
  private long position;

  private long forgotten;

  MatchLog(OpenStreams openStreams) {
    this.openStreams = openStreams;
  }

  /** On the client's worker. */
  synchronized void add(Source source, SharedPayload payload) {
    if (source.ended) {
      return;
    }
    source.seq = source.seq + 1;
    StreamMessage match =
        new StreamMessage(
            source.id, source.seq, source.isListed ? ++position : StreamMessage.NOWHERE, payload);
    kept.add(match);
    // In full, since whether two matches share a payload can depend on other clients.
    keptBytes += match.weight();
    openStreams.kept.add(match.weight());
    while (keptBytes > openStreams.keptBytesEach) {
      forgetOldest();
    }
    source.readers.forEach(reader -> openStreams.offer(reader, match));
    if (source.isListed) {
      readersOfAll.forEach(reader -> openStreams.offer(reader, match));
    }
  }

  private void forgetOldest() {
    StreamMessage oldest = kept.remove();
    keptBytes -= oldest.weight();
    openStreams.kept.remove(oldest.weight());
    forgotten = Math.max(forgotten, oldest.position());
  }

  synchronized StreamIds idsOfAll() {
    return idsOfAll;
  }

  /** Starts a stream of one subscription after the message with this id, or without one now. */
  synchronized void attach(StreamQueue reader, Source source, String lastId) {
    long asked = reader.ids.placeOf(lastId);
    long after = asked == StreamMessage.NOWHERE ? source.seq : asked;
    Deque<StreamMessage> again = new ArrayDeque<>();
    long notCarried = source.seq;
    for (Iterator<StreamMessage> back = kept.descendingIterator();
        notCarried > after && back.hasNext(); ) {
      StreamMessage match = back.next();
      if (source.id.equals(match.subscription())) {
        again.addFirst(match);
        notCarried--;
      }
    }
    if (after > source.seq) {
      again.add(unknownGap(source.seq));
    } else if (notCarried > after) {
      again.addFirst(
          new StreamMessage(
              source.id,
              notCarried,
              StreamMessage.NOWHERE,
              SharedPayload.missed(notCarried - after, FORGOTTEN)));
    }
    begin(reader, after, Map.of(source.id, notCarried), again);
    source.readers.add(reader);
  }

  /** The same for a stream of these subscriptions and all later ones. */
  synchronized void attachToAll(StreamQueue reader, Collection<Source> listed, String lastId) {
    long asked = reader.ids.placeOf(lastId);
    long after = asked == StreamMessage.NOWHERE ? position : asked;
    Map<String, Long> notCarried = new LinkedHashMap<>();
    listed.forEach(source -> notCarried.put(source.id, source.seq));
    Deque<StreamMessage> again = new ArrayDeque<>();
    long wanted = position - Math.max(after, forgotten);
    for (Iterator<StreamMessage> back = kept.descendingIterator(); again.size() < wanted; ) {
      StreamMessage match = back.next();
      if (match.position() != StreamMessage.NOWHERE) {
        again.addFirst(match);
        notCarried.replace(match.subscription(), match.seq() - 1);
      }
    }
    if (after > position) {
      again.add(unknownGap(position));
    } else if (forgotten > after) {
      again.addFirst(
          StreamMessage.at(
              forgotten,
              SharedPayload.of(
                  "gap", GatewayJson.object("count", forgotten - after, "detail", FORGOTTEN))));
    }
    begin(reader, after, notCarried, again);
    readersOfAll.add(reader);
  }

  /** The hello stands where the client stood, so one that gets no further is told all again. */
  private void begin(
      StreamQueue reader, long after, Map<String, Long> notCarried, Deque<StreamMessage> again) {
    reader.greet(
        StreamMessage.at(
            after,
            SharedPayload.of(
                "hello",
                GatewayJson.object("version", STREAM_VERSION, "subscriptions", notCarried))));
    again.forEach(message -> openStreams.offer(reader, message));
  }

  private static StreamMessage unknownGap(long now) {
    return StreamMessage.at(
        now,
        SharedPayload.of(
            "gap",
            GatewayJson.object(
                "detail",
                "That id is from before a restart, too old, or not of this stream, so you may have missed any number of matches. The stream goes on from now; check that you still have your subscriptions.")));
  }

  synchronized void detach(StreamQueue reader, Source source) {
    source.readers.remove(reader);
  }

  synchronized void detachFromAll(StreamQueue reader) {
    readersOfAll.remove(reader);
  }

  /** The streams that carry this subscription and no other. */
  synchronized List<StreamQueue> readersOf(Source source) {
    return List.copyOf(source.readers);
  }

  synchronized int readersOfAll() {
    return readersOfAll.size();
  }

  synchronized void end(Source source) {
    source.ended = true;
  }

  /** For when matches were lost uncounted. Every id so far then gives a gap. */
  synchronized void reset() {
    while (!kept.isEmpty()) {
      forgetOldest();
    }
    kept = new ArrayDeque<>(1);
    idsOfAll = StreamIds.newForAll();
  }
}
