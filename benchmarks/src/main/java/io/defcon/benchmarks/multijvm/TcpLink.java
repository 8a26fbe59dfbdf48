package io.defcon.benchmarks.multijvm;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/**
 * Loopback TCP without Nagle's delay. Both ends sleep in the kernel until there is something to
 * read.
 */
final class TcpLink implements TraderLink {
  private static final int BUFFER_BYTES = 4_096 * BYTES;
  private static final int PATIENCE_MILLIS = 120_000;

  private final ServerSocketChannel server =
      ServerSocketChannel.open()
          .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1_000);
  private final Selector selector = Selector.open();
  private final Map<Integer, List<SocketChannel>> byChannel = new HashMap<>();
  private final ByteBuffer tick = ByteBuffer.allocateDirect(BYTES);

  TcpLink() throws IOException {
    server.socket().setSoTimeout(PATIENCE_MILLIS);
  }

  @Override
  public String address() {
    return String.valueOf(server.socket().getLocalPort());
  }

  @Override
  public void connect(List<Integer> channels) throws IOException {
    for (int i = 0; i < channels.size(); i++) {
      Socket socket = server.socket().accept();
      socket.setTcpNoDelay(true);
      int trader = new DataInputStream(socket.getInputStream()).readInt();
      byChannel
          .computeIfAbsent(channels.get(trader), key -> new ArrayList<>())
          .add(socket.getChannel());
      socket
          .getChannel()
          .configureBlocking(false)
          .register(selector, SelectionKey.OP_READ, ByteBuffer.allocateDirect(BUFFER_BYTES));
    }
  }

  @Override
  public void sendTick(int channel, int symbol, double price) throws IOException {
    for (SocketChannel trader : byChannel.getOrDefault(channel, List.of())) {
      write(trader, tick, symbol, 0, price);
    }
  }

  @Override
  public void pollOrders(Sink sink) throws IOException {
    selector.select(100);
    for (SelectionKey key : selector.selectedKeys()) {
      if (!read((SocketChannel) key.channel(), (ByteBuffer) key.attachment(), sink)) {
        throw new EOFException("A trader's JVM has gone.");
      }
    }
    selector.selectedKeys().clear();
  }

  @Override
  public void close() throws IOException {
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
    selector.close();
    server.close();
  }

  /** A trader's end. It returns when the platform has gone. */
  static void serve(String address, int trader, UnaryOperator<Sink> desk) throws IOException {
    try (SocketChannel platform =
        SocketChannel.open(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(address)))) {
      platform.socket().setTcpNoDelay(true);
      platform.write(ByteBuffer.allocate(Integer.BYTES).putInt(0, trader));
      ByteBuffer order = ByteBuffer.allocateDirect(BYTES);
      Sink ticks =
          desk.apply((subject, signals, price) -> write(platform, order, subject, signals, price));
      ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
      boolean open = true;
      while (open) {
        open = read(platform, buffer, ticks);
      }
    }
  }

  private static void write(
      SocketChannel to, ByteBuffer buffer, int subject, int signals, double price)
      throws IOException {
    buffer.clear().putInt(subject).putInt(signals).putDouble(price).flip();
    while (buffer.hasRemaining()) {
      if (to.write(buffer) == 0) {
        LockSupport.parkNanos(1);
      }
    }
  }

  private static boolean read(SocketChannel from, ByteBuffer buffer, Sink sink) throws IOException {
    boolean open = from.read(buffer) >= 0;
    buffer.flip();
    while (buffer.remaining() >= BYTES) {
      sink.accept(buffer.getInt(), buffer.getInt(), buffer.getDouble());
    }
    buffer.compact();
    return open;
  }
}
