package io.defcon.remote.node;

import static io.defcon.remote.node.Incident.Kind.ALTERED;
import static io.defcon.remote.node.Incident.Kind.EXPIRED;
import static io.defcon.remote.node.Incident.Kind.LOST;
import static io.defcon.remote.node.Incident.Kind.MALFORMED;
import static io.defcon.remote.node.Incident.Kind.MISADDRESSED;
import static io.defcon.remote.node.Incident.Kind.MISSING;
import static io.defcon.remote.node.Incident.Kind.REPLAYED;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Label;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A bad record is dropped and reported, and the next one arrives. */
class HostileBrokerTest extends NodeTestBase {
  private List<String> seen;

  @Test
  void aRecordWithAnyByteChangedOrCutOffIsDropped() throws Exception {
    byte[] record = sealed(1).get(0);
    for (int i = 0; i < record.length; i++) {
      byte[] changed = record.clone();
      changed[i] ^= (byte) (1 << i % 8);
      deliver(changed, Arrays.copyOf(record, i));
    }
    deliver(Arrays.copyOf(record, record.length + 1));
    assertThat(seen).isEmpty();
    assertThat(Stream.of(ALTERED, MALFORMED, MISADDRESSED).mapToLong(b.node::count).sum())
        .isEqualTo(2L * record.length + 1);
    deliver(record);
    assertThat(seen).containsExactly("{n=0}");
    assertThat(b.takeIncidents()).containsOnly(ALTERED, MALFORMED, MISADDRESSED);
  }

  @Test
  void aReplayIsDropped() throws Exception {
    List<byte[]> records = sealed(2);
    deliver(records.get(0), records.get(0), records.get(1));
    assertThat(seen).containsExactly("{n=0}", "{n=1}");
    assertThat(b.takeIncidents()).containsExactly(REPLAYED);
  }

  @Test
  void aReplayIsDroppedAfterEitherNodeHasRestarted() throws Exception {
    byte[] old = sealed(1).get(0);
    deliver(old);
    a.reset(identity());
    b.reset(identity());
    now = now.minusSeconds(3_600);
    byte[] fresh = sealed(1).get(0);
    deliver(old, fresh, old);
    assertThat(seen).containsExactly("{n=0}");
    assertThat(b.takeIncidents()).containsExactly(REPLAYED, REPLAYED);
  }

  @Test
  void recordsOutOfOrderAreReportedAndNeverDeliveredOutOfOrder() throws Exception {
    List<byte[]> records = sealed(3);
    deliver(records.get(1), records.get(0), records.get(2));
    assertThat(seen).containsExactly("{n=1}", "{n=2}");
    assertThat(b.takeIncidents()).containsExactly(MISSING, REPLAYED);
  }

  @Test
  void aRecordPastItsLifetimeIsNotDelivered() throws Exception {
    a.builder.lifetime(Duration.ofMinutes(1));
    List<byte[]> records = sealed(2);
    now = now.plusSeconds(59);
    deliver(records.get(0));
    now = now.plusSeconds(1);
    deliver(records.get(1));
    assertThat(seen).containsExactly("{n=0}");
    assertThat(b.takeIncidents()).containsExactly(EXPIRED);
  }

  @Test
  void aRecordForAnotherNodeIsDroppedEvenWithItsHeaderRewritten() throws Exception {
    NodeHost c = host("c");
    introduce(c, a);
    List<String> stolen = c.tap();
    byte[] record = sealed(1).get(0);
    byte[] readdressed = record.clone();
    System.arraycopy(c.key.id().toBytes(), 0, readdressed, 5 + 32, 32);
    transport.append(c.address.topic(), record);
    transport.append(c.address.topic(), readdressed);
    transport.append(a.address.topic(), record);
    settle();
    assertThat(stolen).isEmpty();
    assertThat(c.takeIncidents()).containsExactly(MISADDRESSED, ALTERED);
    assertThat(a.takeIncidents()).containsExactly(MISADDRESSED);
  }

  @Test
  void aStrangerIsNotHeardUnderItsOwnNameOrAPeers() throws Exception {
    NodeHost stranger = host("stranger");
    introduce(stranger, b);
    sealed(0);
    stranger.publish(e -> e.addPart("n", 9));
    settle();
    byte[] renamed = transport.records(b.address.topic()).get(0).clone();
    System.arraycopy(a.key.id().toBytes(), 0, renamed, 5, 32);
    deliver(renamed);
    assertThat(seen).isEmpty();
    assertThat(b.takeIncidents()).containsExactly(MISADDRESSED, ALTERED);
  }

  @Test
  void anExpiredAddressCutsANodeOffBothWaysUntilItIsRenewed() throws Exception {
    a.address = a.key.address(a.address.topic(), BEGINNING.plusSeconds(60));
    List<String> back = a.watch(Label.PUBLIC, "m > 0");
    List<byte[]> records = sealed(2);
    now = now.plusSeconds(60);
    deliver(records.get(0));
    b.publish(e -> e.addPart("m", 1));
    settle();
    b.node.renew(a.key.address(a.address.topic(), NodeHost.FAR));
    deliver(records.get(1));
    b.publish(e -> e.addPart("m", 2));
    settle();
    assertThat(seen).containsExactly("{n=0}", "{n=1}");
    assertThat(back).containsExactly("{m=2}");
    assertThat(b.takeIncidents()).containsExactly(EXPIRED, LOST);
  }

  /** Starts the nodes, and gives records from a to b that b has not had. */
  private List<byte[]> sealed(int count) throws Exception {
    join(a, b);
    seen = b.watch(Label.PUBLIC, "n >= 0");
    start();
    List<byte[]> records = new ArrayList<>();
    transport.divert(records);
    for (int n = 0; n < count; n++) {
      int number = n;
      a.publish(e -> e.addPart("n", number));
      settle();
    }
    transport.divert(null);
    assertThat(records).hasSize(count);
    return records;
  }

  private void deliver(byte[]... records) {
    for (byte[] record : records) {
      transport.append(b.address.topic(), record);
    }
    settle();
  }
}
