package io.defcon.gateway.internal.stream;

import java.util.List;

/**
 * A stream's connection. No call blocks. It tells its {@link StreamQueue} that a batch or a
 * heartbeat is {@code sent}, and gets nothing before that. Once it has ended or failed, it calls
 * {@code abort} there.
 */
public interface StreamConnection {
  void send(List<StreamMessage> messages, StreamIds ids);

  /** Sends something that the client ignores, which keeps the connection and finds it if dead. */
  void heartbeat();

  /** Whether a client that is alive answers a heartbeat. */
  boolean isAnswered();

  void end(CloseReason reason, StreamMessage last);

  /** Drops the connection, at any time. */
  void abort();
}
