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
abstract class Sites {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  static final Instant BEGINNING = Instant.parse("2030-01-01T00:00:00Z");

  @TempDir Path folder;
  final Post post = new Post();
  final List<Site> sites = new ArrayList<>();
  volatile Instant now = BEGINNING;
  volatile Runnable onClockRead = () -> {};
  Site a;
  Site b;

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
    a = site("a");
    b = site("b");
  }

  @AfterEach
  void closeAll() {
    post.setDown(false);
    sites.forEach(Site::close);
    for (Site site : sites) {
      assertThat(site.thrown).as("thrown on " + site.name).isEmpty();
      assertThat(site.incidents).as("incidents on " + site.name).isEmpty();
    }
  }

  Site site(String name) {
    Site site = new Site(name, folder, clock);
    sites.add(site);
    return site;
  }

  /** Each offers the other everything. */
  static void join(Site one, Site other) {
    introduce(one, other);
    introduce(other, one);
  }

  static void introduce(Site site, Site peer) {
    site.builder.peer(peer.name, peer.address).export(peer.name, Filter.any());
  }

  static Delegation delegate(Site creator, TagName tag, Site to) {
    return delegate(creator, tag, to, Site.FAR);
  }

  static Delegation delegate(Site creator, TagName tag, Site to, Instant until) {
    Delegation delegation = creator.key.delegate(tag, to.key.id(), until);
    creator.builder.delegation(delegation);
    return delegation;
  }

  /** Starts those that are not running. */
  void start() throws IOException {
    for (Site site : sites) {
      if (site.node == null) {
        site.start(post);
      }
    }
    settle();
  }

  /** Waits until no node has anything left to send or to read. */
  void settle() {
    int before;
    do {
      before = post.total();
      await(post::isRead);
      for (Site site : sites) {
        // The first is false after a loss, which a test must take as an incident.
        assertThat(site.node == null || site.node.flush(PATIENCE) || site.node.flush(PATIENCE))
            .isTrue();
      }
    } while (post.total() != before);
  }

  static void await(BooleanSupplier condition) {
    for (long deadline = System.nanoTime() + PATIENCE.toNanos();
        !condition.getAsBoolean();
        LockSupport.parkNanos(500_000)) {
      assertThat(System.nanoTime()).as("it happens in time").isLessThan(deadline);
    }
  }
}
