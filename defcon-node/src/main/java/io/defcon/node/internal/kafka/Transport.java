package io.defcon.node.internal.kafka;

import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.node.internal.trust.Peer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What a node asks of Kafka. Nothing that it says is believed. */
public interface Transport {
  /** For the exporter's thread, unless a method says otherwise. */
  interface Writer {
    /** The largest record that this writer sends to any topic. */
    int maxRecordBytes();

    /** The largest that a peer's topic takes. It may have to wait for Kafka to say. */
    int maxRecordBytes(Peer peer);

    /**
     * Sends records that hold that many events between them. Waits while there is no room, until
     * the writer is closed. Each peer's order is kept.
     */
    void send(Peer peer, List<byte[]> records, int events);

    /** Completes when each record so far has been acknowledged, or reported as lost. */
    CompletableFuture<Void> answered();

    /** Tries again what was refused, and reports an outage. Called every second or so. */
    void check();

    /** Any thread. How many records Kafka has acknowledged. */
    long acknowledged();

    /** Any thread. From now on nothing waits, and nothing is sent. */
    void close();

    /** Any thread. The events that were given to {@link #send}, and have had no answer. */
    long unanswered();
  }

  /** Takes what a reader finds, in order. */
  interface Taker {
    /** False if the record is to be offered again. */
    boolean take(long offset, byte[] record);

    /**
     * Hears of a record that may be sound, and that the reader cannot fetch as things are.
     *
     * @param passing whether that can change without a restart
     */
    void leave(boolean passing);

    /** Hears that the next record is gone, and that the reader has gone to the topic's start. */
    void startOver();
  }

  /** For the importer's thread, but for {@link #wake}. */
  interface Reader {
    /**
     * Begins at the record before an offset or, if that is gone, at the offset. Below 1 it begins
     * at the start.
     */
    void resume(long offset);

    /** Offers some records, for as long as they are taken. Waits a little. */
    void poll(Taker taker);

    /**
     * Offers all that the topic has now, if it exists. False if Kafka or the taker held that up.
     */
    boolean drain(Taker taker);

    /** Makes a poll return. */
    void wake();

    void close();
  }

  Writer writer(IncidentReporter incidents, int peers);

  Reader reader(String topic, IncidentReporter incidents);
}
