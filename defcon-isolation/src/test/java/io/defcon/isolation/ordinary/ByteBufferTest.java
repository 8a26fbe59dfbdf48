package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class ByteBufferTest extends Feature {
  @Test
  void heapBuffersReadWhatWasWritten() throws Exception {
    assertUnchanged(
        "",
        """
        var buffer = java.nio.ByteBuffer.allocate(32).order(java.nio.ByteOrder.LITTLE_ENDIAN).putLong(5).putDouble(13.8).put((byte) 1).flip();
        say(buffer.getLong(), buffer.slice().order(buffer.order()).asDoubleBuffer().get(), buffer.asReadOnlyBuffer().remaining(), buffer.compact(), java.nio.ByteBuffer.wrap(new byte[] {1, 2}).getShort());
        say(tried(() -> java.nio.ByteBuffer.allocate(1).getInt()));
        var bytes = new java.io.ByteArrayOutputStream();
        try (var data = new java.io.DataOutputStream(new java.io.BufferedOutputStream(bytes))) { data.writeUTF("BAC"); data.writeLong(7); }
        say(new java.io.DataInputStream(new java.io.ByteArrayInputStream(bytes.toByteArray())).readUTF());
        """);
  }
}
