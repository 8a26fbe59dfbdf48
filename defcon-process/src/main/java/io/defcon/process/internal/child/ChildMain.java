package io.defcon.process.internal.child;

import io.defcon.internal.childjvm.inside.ChildJvmUnit;
import io.defcon.isolation.internal.load.JarImage;
import io.defcon.process.internal.wire.MessageChannel;
import io.defcon.process.internal.wire.SocketPipe;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;

/**
 * The child's entry point. Its working folder is private, and its input is a pipe from the parent.
 */
public final class ChildMain {
  /** The socket's name in the working folder. */
  public static final String SOCKET = "socket";

  private static final int BACKLOG = 1_024;

  private ChildMain() {}

  /** Takes the size of the heap in MiB. */
  public static void main(String[] arguments) throws IOException {
    ChildJvmUnit.newThread("lifeline", ChildMain::endWithParent).start();
    // Ctrl-C reaches the whole process group, and the parent needs its units in order to drain.
    Runtime.getRuntime().addShutdownHook(new Thread(new Semaphore(0)::acquireUninterruptibly));
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      JarImage.prepare(RemotePullContext.class);
      MessageChannel.Bounds bounds = MessageChannel.Bounds.toChild(Integer.parseInt(arguments[0]));
      ChildRegistry registry = new ChildRegistry();
      server.bind(UnixDomainSocketAddress.of(SOCKET), BACKLOG);
      while (true) {
        MessageChannel channel =
            new MessageChannel(new SocketPipe(server.accept(), 0, nanos -> {}), bounds);
        ChildJvmUnit.newThread("session", new ConnectionServer(registry, channel)).start();
      }
    } catch (IOException | RuntimeException | Error e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  /** The pipe closes however the parent ends. */
  private static void endWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
      Files.deleteIfExists(Path.of(SOCKET));
      Files.deleteIfExists(Path.of("").toAbsolutePath());
    } catch (IOException e) {
      // Nobody is left to tell.
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}
