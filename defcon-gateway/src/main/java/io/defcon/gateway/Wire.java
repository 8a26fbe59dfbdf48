package io.defcon.gateway;

import java.util.List;
import org.eclipse.jetty.util.Callback;

/** A stream's connection. No call blocks, and each waits for the callback of the one before. */
interface Wire {
  void send(List<Message> messages, StreamIds ids, Callback done);

  /** Sends something that the client ignores, which keeps the connection and finds it if dead. */
  void heartbeat(Callback done);

  /** Whether a client that is alive answers a heartbeat. */
  boolean isAnswered();

  void end(Ending ending, Message last, Callback done);

  /** Drops the connection, at any time. */
  void abort();
}
