package io.defcon.gateway;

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
    private final List<Outbox> readers = new ArrayList<>(1);
    private volatile long seq;
    private boolean ended;

    Source(boolean isListed) {
      this.isListed = isListed;
    }

    long seq() {
      return seq;
    }
  }

  private final Outboxes outboxes;

  // Guarded by this.
  private Deque<Message> kept = new ArrayDeque<>(1);
  private long keptBytes;
  private final List<Outbox> readersOfAll = new ArrayList<>(1);
  private StreamIds idsOfAll = StreamIds.newForAll();

  /** How many matches the listed subscriptions have had, and how many of those are not kept. */
  private long position;

  private long forgotten;

  MatchLog(Outboxes outboxes) {
    this.outboxes = outboxes;
  }

  /** On the client's worker. */
  synchronized void add(Source source, Payload payload) {
    if (source.ended) {
      return;
    }
    source.seq = source.seq + 1;
    Message match =
        new Message(source.id, source.seq, source.isListed ? ++position : Message.NOWHERE, payload);
    kept.add(match);
    // In full, since whether two matches share a payload can depend on other clients.
    keptBytes += match.weight();
    outboxes.kept.add(match.weight());
    while (keptBytes > outboxes.keptBytesEach) {
      forgetOldest();
    }
    source.readers.forEach(reader -> outboxes.offer(reader, match));
    if (source.isListed) {
      readersOfAll.forEach(reader -> outboxes.offer(reader, match));
    }
  }

  private void forgetOldest() {
    Message oldest = kept.remove();
    keptBytes -= oldest.weight();
    outboxes.kept.remove(oldest.weight());
    forgotten = Math.max(forgotten, oldest.position());
  }

  synchronized StreamIds idsOfAll() {
    return idsOfAll;
  }

  /** Starts a stream of one subscription after the message with this id, or without one now. */
  synchronized void attach(Outbox reader, Source source, String lastId) {
    long asked = reader.ids.placeOf(lastId);
    long after = asked == Message.NOWHERE ? source.seq : asked;
    Deque<Message> again = new ArrayDeque<>();
    long notCarried = source.seq;
    for (Iterator<Message> back = kept.descendingIterator();
        notCarried > after && back.hasNext(); ) {
      Message match = back.next();
      if (source.id.equals(match.subscription())) {
        again.addFirst(match);
        notCarried--;
      }
    }
    if (after > source.seq) {
      again.add(unknownGap(source.seq));
    } else if (notCarried > after) {
      again.addFirst(
          new Message(
              source.id,
              notCarried,
              Message.NOWHERE,
              Payload.missed(notCarried - after, FORGOTTEN)));
    }
    begin(reader, after, Map.of(source.id, notCarried), again);
    source.readers.add(reader);
  }

  /** The same for a stream of these subscriptions and all later ones. */
  synchronized void attachToAll(Outbox reader, Collection<Source> listed, String lastId) {
    long asked = reader.ids.placeOf(lastId);
    long after = asked == Message.NOWHERE ? position : asked;
    Map<String, Long> notCarried = new LinkedHashMap<>();
    listed.forEach(source -> notCarried.put(source.id, source.seq));
    Deque<Message> again = new ArrayDeque<>();
    long wanted = position - Math.max(after, forgotten);
    for (Iterator<Message> back = kept.descendingIterator(); again.size() < wanted; ) {
      Message match = back.next();
      if (match.position() != Message.NOWHERE) {
        again.addFirst(match);
        notCarried.replace(match.subscription(), match.seq() - 1);
      }
    }
    if (after > position) {
      again.add(unknownGap(position));
    } else if (forgotten > after) {
      again.addFirst(
          Message.at(
              forgotten,
              Payload.of(
                  "gap", JsonWriter.object("count", forgotten - after, "detail", FORGOTTEN))));
    }
    begin(reader, after, notCarried, again);
    readersOfAll.add(reader);
  }

  /** The hello stands where the client stood, so one that gets no further is told all again. */
  private void begin(
      Outbox reader, long after, Map<String, Long> notCarried, Deque<Message> again) {
    reader.greet(
        Message.at(
            after,
            Payload.of(
                "hello",
                JsonWriter.object("version", STREAM_VERSION, "subscriptions", notCarried))));
    again.forEach(message -> outboxes.offer(reader, message));
  }

  private static Message unknownGap(long now) {
    return Message.at(
        now,
        Payload.of(
            "gap",
            JsonWriter.object(
                "detail",
                "That id is from before a restart, too old, or not of this stream, so you may have missed any number of matches. The stream goes on from now; check that you still have your subscriptions.")));
  }

  synchronized void detach(Outbox reader, Source source) {
    source.readers.remove(reader);
  }

  synchronized void detachFromAll(Outbox reader) {
    readersOfAll.remove(reader);
  }

  /** The streams that carry this subscription and no other. */
  synchronized List<Outbox> readersOf(Source source) {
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
