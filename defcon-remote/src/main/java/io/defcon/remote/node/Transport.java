package io.defcon.remote.node;

import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;

/** What a node asks of Kafka. Nothing that it says is believed. */
interface Transport {
  /** For the exporter's thread, but for {@link #close}. */
  interface Writer {
    int maxRecordBytes();

    /** Waits while there is no room, until the thread is interrupted. Order is kept. */
    void send(String topic, byte[] record);

    /** Completes when each record so far has been acknowledged, or reported as lost. */
    CompletableFuture<Void> acknowledged();

    /** Reports an outage, if there is one. Called every second or so. */
    void check();

    /** Gives how many records were not acknowledged. */
    long close();
  }

  /** For the importer's thread, but for {@link #wake}. */
  interface Reader {
    /**
     * Begins at the record before an offset or, if that is gone, at the offset. Below 1 it begins
     * at the start.
     */
    void resume(long offset);

    /** Offers some records with their offsets, for as long as they are taken. Waits a little. */
    void poll(BiPredicate<Long, byte[]> taker);

    /** Makes a poll return. */
    void wake();

    void close();
  }

  Writer writer(Incidents incidents);

  Reader reader(String topic, Incidents incidents);
}
