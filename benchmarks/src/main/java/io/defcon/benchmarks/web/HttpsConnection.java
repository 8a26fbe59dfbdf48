package io.defcon.benchmarks.web;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.ssl.SSLContext;

/**
 * One HTTP connection over TLS, with one request at a time. It does as little as it can, so that
 * the cores go to the server.
 */
final class HttpsConnection implements AutoCloseable {
  private static final String LENGTH = "Content-Length: ";

  private final Socket socket;
  private final InputStream in;
  private final byte[] answer = new byte[16 << 10];

  HttpsConnection(SSLContext tls, int port) throws IOException {
    socket = tls.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(60_000);
    in = socket.getInputStream();
  }

  static byte[] request(String start, String header, String json) {
    return (start
            + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            + header
            + LENGTH
            + json.length()
            + "\r\n\r\n"
            + json)
        .getBytes(US_ASCII);
  }

  /** Throws unless it succeeds. */
  void call(byte[] request) throws IOException {
    socket.getOutputStream().write(request);
    String head = "";
    while (!head.contains("\r\n\r\n")) {
      int read = in.read(answer);
      if (read < 0) {
        throw new EOFException("The server closed the connection.");
      }
      head += new String(answer, 0, read, US_ASCII);
    }
    if (!head.startsWith("HTTP/1.1 20")) {
      throw new IOException("The server refused a request: " + head);
    }
    int start = head.indexOf(LENGTH) + LENGTH.length();
    int length = Integer.parseInt(head, start, head.indexOf('\r', start), 10);
    in.skipNBytes(length - (head.length() - head.indexOf("\r\n\r\n") - 4L));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
