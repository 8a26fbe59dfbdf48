package io.defcon.process.internal.wire;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Bytes to and from the other side. */
public interface BytePipe {
  /** Waits for at least one byte. */
  void read(ByteBuffer into) throws IOException;

  /** Writes them all. */
  void write(ByteBuffer from) throws IOException;

  /** Any thread. */
  void close();
}
