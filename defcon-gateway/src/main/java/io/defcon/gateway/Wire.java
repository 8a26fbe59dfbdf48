package io.defcon.gateway;

import java.util.List;

/**
 * A stream's connection. No call blocks. It tells its {@link Outbox} that a batch or a heartbeat is
 * {@code sent}, and gets nothing before that. Once it has ended or failed, it calls {@code abort}
 * there.
 */
interface Wire {
  void send(List<Message> messages, StreamIds ids);

  /** Sends something that the client ignores, which keeps the connection and finds it if dead. */
  void heartbeat();

  /** Whether a client that is alive answers a heartbeat. */
  boolean isAnswered();

  void end(Ending ending, Message last);

  /** Drops the connection, at any time. */
  void abort();
}
