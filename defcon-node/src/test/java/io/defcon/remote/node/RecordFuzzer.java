package io.defcon.remote.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.formats.bytes.ByteReader;
import io.defcon.formats.bytes.ByteWriter;
import io.defcon.host.Defcon;
import io.defcon.internal.transfer.EventTransfer;
import io.defcon.internal.transfer.RawParts;
import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.history.CrossedEvent;
import io.defcon.node.internal.history.CrossedEventCache;
import io.defcon.node.internal.history.EventStep;
import io.defcon.node.internal.importing.EventMerger;
import io.defcon.node.internal.importing.PartialDelivery;
import io.defcon.node.internal.record.RecordItem;
import io.defcon.node.internal.record.RecordReader;
import io.defcon.node.internal.record.RecordWriter;
import io.defcon.node.internal.rules.ImportRules;
import io.defcon.node.internal.seal.NodeKeyPairs;
import io.defcon.node.internal.trust.GlobalTagNames;
import io.defcon.node.internal.trust.Peer;
import io.defcon.node.internal.trust.TrustStore;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What a peer without a certificate seals is refused as malformed, or is admitted with no
 * endorsement by this node's tag and no privilege over it.
 */
public final class RecordFuzzer {
  static final AtomicInteger ADMITTED = new AtomicInteger();

  private static final NodeKey SELF = key(1);
  private static final NodeKey ROGUE = key(2);
  private static final Defcon DEFCON = Defcon.builder().build();
  private static final Tag RED = DEFCON.createTag("red");
  private static final NodeContext HERE = context(DEFCON, RED, SELF, ROGUE);
  private static final EventMerger ARRIVALS = new EventMerger(HERE);
  private static final AtomicInteger FORGED = new AtomicInteger();

  static {
    DEFCON.tap(
        Filter.any(),
        SubscriptionOptions.defaults().inline(),
        event -> {
          ADMITTED.incrementAndGet();
          for (var part : event.parts()) {
            if (part.label().integrity().contains(RED)
                || RawParts.privileges(part).stream().anyMatch(one -> one.getKey().equals(RED))) {
              FORGED.incrementAndGet();
            }
          }
        });
  }

  private RecordFuzzer() {}

  public static void fuzzerTestOneInput(byte[] contents) {
    Peer peer = HERE.peers().get(0);
    RecordReader batch;
    List<RecordItem> items;
    try {
      batch = new RecordReader(HERE, peer, new ByteReader(contents), Delegation::of);
      items = batch.items();
    } catch (IllegalArgumentException e) {
      return;
    }
    ImportRules rules = new ImportRules(HERE, peer, batch.proofs, 0);
    for (RecordItem item : items) {
      if (item instanceof RecordItem.State state) {
        PartialDelivery split = PartialDelivery.of(state, new BitSet(), rules, 1 << 20);
        RecordItem.State now = split == null ? state : split.now();
        if (now != null) {
          ARRIVALS.admit(peer, now, rules);
        }
      }
    }
    assertThat(DEFCON.awaitIdle(NodeTestBase.PATIENCE)).isTrue();
    assertThat(FORGED).hasValue(0);
  }

  /** A forged event and a release of it, as the rogue's own writer would put them. */
  static byte[] seed() {
    try (Defcon defcon = Defcon.builder().build()) {
      Tag red = defcon.createTag("red");
      NodeContext there = context(defcon, red, ROGUE, SELF);
      Peer peer = there.peers().get(0);
      var parts =
          List.of(
              RawParts.of("n", Label.endorsed(red), 1L, List.of(Map.entry(red, Privilege.ADD))),
              RawParts.of(
                  "m", Label.secret(red), Map.of("k", List.of(red, BigDecimal.TEN)), List.of()));
      CrossedEvent crossing =
          CrossedEvent.outward(peer, there.transfer().entrance("x").create(parts), 7);
      EventStep published = crossing.number(0, false, List.of(), parts);
      crossing.append(published);
      RecordWriter writer = new RecordWriter(there, peer);
      writer.state(crossing, List.of(), published);
      writer.state(crossing, List.of(published), crossing.number(0, true, List.of(0), parts));
      writer.answer(1, "no");
      ByteWriter out = new ByteWriter();
      writer.finish(0, out);
      return Arrays.copyOfRange(out.toArray(), Long.BYTES, out.size());
    }
  }

  private static NodeKey key(int fill) {
    byte[] secret = new byte[64];
    Arrays.fill(secret, (byte) fill);
    return NodeKey.of(secret);
  }

  private static NodeContext context(Defcon defcon, Tag red, NodeKey self, NodeKey other) {
    return new NodeContext(
        self.id(),
        new NodeKeyPairs(self.toBytes()),
        List.of(new Peer(0, "other", other.address("topic", NodeHost.FAR), List.of())),
        Map.of(),
        EventTransfer.of(defcon),
        new GlobalTagNames(
            defcon, self.id(), Map.of(red, TagName.of(SELF.id(), "red")), Set.of(), 64),
        new TrustStore(),
        new CrossedEventCache(64, 1),
        Clock.systemUTC(),
        new IncidentReporter(incident -> {}));
  }
}
