package io.defcon.benchmarks.multijvm;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** The platform's end of its connections to the traders' JVMs. Messages are {@link #BYTES} long. */
interface TraderLink extends Closeable {
  /**
   * An int, which is a tick's symbol or an order's trader; an int of signals so far; and a price.
   */
  int BYTES = 16;

  /** Takes one message. */
  interface Sink {
    void accept(int subject, int signals, double price) throws IOException;
  }

  /** What a trader's JVM needs to reach this end. */
  String address();

  /**
   * Waits for the traders. Each is known by its place in the list, and wants the ticks of one
   * channel.
   */
  void connect(List<Integer> channels) throws IOException;

  /** The feed's thread. */
  void sendTick(int channel, int symbol, double price) throws IOException;

  /** The broker's thread. Takes what has come, or waits a little. */
  void pollOrders(Sink sink) throws IOException;
}
