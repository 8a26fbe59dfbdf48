package io.defcon.remote.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Nodes on one clock. A test fails if it leaves an incident or a unit's exception untaken. */
abstract class NodeTestBase {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  static final Instant BEGINNING = Instant.parse("2030-01-01T00:00:00Z");

  @TempDir Path folder;
  final MemoryTransport transport = new MemoryTransport();
  final List<NodeHost> hosts = new ArrayList<>();
  volatile Instant now = BEGINNING;
  volatile Runnable onClockRead = () -> {};
  NodeHost a;
  NodeHost b;

  final Clock clock =
      new Clock() {
        @Override
        public Instant instant() {
          onClockRead.run();
          return now;
        }

        @Override
        public ZoneId getZone() {
          return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
          return this;
        }
      };

  @BeforeEach
  void makeTwo() {
    a = host("a");
    b = host("b");
  }

  @AfterEach
  void closeAll() {
    transport.setDown(false);
    hosts.forEach(NodeHost::close);
    for (NodeHost host : hosts) {
      assertThat(host.thrown).as("thrown on " + host.name).isEmpty();
      assertThat(host.incidents).as("incidents on " + host.name).isEmpty();
    }
  }

  NodeHost host(String name) {
    NodeHost host = new NodeHost(name, folder, clock);
    hosts.add(host);
    return host;
  }

  /** Each offers the other everything. */
  static void join(NodeHost one, NodeHost other) {
    introduce(one, other);
    introduce(other, one);
  }

  static void introduce(NodeHost host, NodeHost peer) {
    host.builder.peer(peer.name, peer.address).export(peer.name, Filter.any());
  }

  static Delegation delegate(NodeHost creator, TagName tag, NodeHost to) {
    return delegate(creator, tag, to, NodeHost.FAR);
  }

  static Delegation delegate(NodeHost creator, TagName tag, NodeHost to, Instant until) {
    Delegation delegation = creator.key.delegate(tag, to.key.id(), until);
    creator.builder.delegation(delegation);
    return delegation;
  }

  /** Starts those that are not running. */
  void start() throws IOException {
    for (NodeHost host : hosts) {
      if (host.node == null) {
        host.start(transport);
      }
    }
    settle();
  }

  /** Waits until no node has anything left to send or to read. */
  void settle() {
    int before;
    do {
      before = transport.total();
      await(transport::isRead);
      for (NodeHost host : hosts) {
        // The first is false after a loss, which a test must take as an incident.
        assertThat(host.node == null || host.node.flush(PATIENCE) || host.node.flush(PATIENCE))
            .isTrue();
      }
    } while (transport.total() != before);
  }

  static void await(BooleanSupplier condition) {
    for (long deadline = System.nanoTime() + PATIENCE.toNanos();
        !condition.getAsBoolean();
        LockSupport.parkNanos(500_000)) {
      assertThat(System.nanoTime()).as("it happens in time").isLessThan(deadline);
    }
  }
}
