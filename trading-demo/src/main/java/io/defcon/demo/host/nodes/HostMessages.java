package io.defcon.demo.host.nodes;

import io.defcon.demo.host.books.DaySummary;
import io.defcon.demo.host.setup.FailureListener;
import io.defcon.demo.host.setup.PartyDeployer;
import io.defcon.demo.shared.PairWatch;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Side;
import io.defcon.demo.shared.Strategy;
import io.defcon.remote.node.Incident;
import io.defcon.remote.node.Node;
import io.defcon.remote.node.NodeBuilder;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.NodeKey;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** What the hosts of the nodes say to each other, under tags that no unit reads. */
final class HostMessages {
  /** The platform's node is the first. */
  static final String PLATFORM_NODE = name(1);

  /** Each other node's tag for what its host is told. */
  static final String HOST_TAG = "host";

  /**
   * From the platform node: the platform, the tag to report under, and whether to run the rogue.
   */
  static final String SET_UP = "set-up";

  /** From the platform node: a trader to deploy. */
  static final String TRADER = "trader";

  /** From the platform node: answer when all before this has been handled. */
  static final String SYNC = "sync";

  static final String SYNCED = "synced";

  static final String BOOKS = "books";
  static final String ROGUE = "rogue";

  private static final Duration LONGEST_RUN = Duration.ofDays(7);

  private HostMessages() {}

  static String name(int node) {
    return PartyDeployer.NODE_PREFIX + node;
  }

  static Path addressFile(Path folder, String node) {
    return folder.resolve(node + ".address");
  }

  static Instant expiry() {
    return Instant.now().plus(LONGEST_RUN);
  }

  /** Signs an address, and leaves it where the others look. The key never leaves its process. */
  static Address announce(NodeKey key, Path folder, String node) throws IOException {
    Address address = key.address("defcon-demo-" + key.id().toString().substring(0, 16), expiry());
    address.write(addressFile(folder, node));
    return address;
  }

  /** Kafka may be slow for a while. Any other incident would leave the books wrong. */
  static NodeBuilder node(
      NodeKey key, Address own, Path state, String kafka, FailureListener failures) {
    return Node.builder(key, own, state)
        .kafka("bootstrap.servers", kafka)
        .remember(1 << 17)
        .share(Platform.class, Side.class, Strategy.class, PairWatch.class, DaySummary.Rogue.class)
        .listener(
            incident -> {
              if (incident.kind() == Incident.Kind.OUTAGE) {
                failures.log(incident.message());
              } else {
                failures.fail(incident.message());
              }
            });
  }
}
