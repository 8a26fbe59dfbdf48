package io.defcon.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import io.defcon.internal.access.Internals;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.selector.Truth;
import io.defcon.testing.Inventor;
import io.defcon.testing.Mind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/** The index changes how fast receivers are found, and neither who they are nor their order. */
class IndexPropertyTest {
  private static final int STEPS = 300;

  /** It keeps its own condition, since the index may swap the one that it is judged by. */
  private static final class Entry extends Indexed {
    final Condition original;

    Entry(Reader reader, Condition condition) {
      super(reader, condition);
      original = condition;
    }

    boolean matches(Condition by, LabelledPart[] parts, Label unbounded) {
      Label viewer = reader == null ? unbounded : reader.label;
      return Stream.of(parts).anyMatch(part -> part.visibleAt(viewer))
          && by.test(parts, viewer) == Truth.TRUE;
    }

    @Override
    public String toString() {
      return original.toString();
    }
  }

  @Provide
  Arbitrary<Long> seeds() {
    return Arbitraries.randomValue(Random::nextLong);
  }

  @Property(seed = "1", tries = 500)
  void itGivesTheReceiversThatTryingEveryFilterInTurnGives(@ForAll("seeds") long seed) {
    try (Simulation simulation = Defcon.builder().seed(seed).buildSimulation(Instant.EPOCH)) {
      List<Tag> tags = Stream.generate(() -> simulation.createTag("tag")).limit(4).toList();
      Mind mind = new Mind(seed);
      Inventor invent = new Inventor(mind, tags);
      Port port = simulation.openPort("port", Label.endorsed(tags.get(0)));
      Index index = new Index();
      List<Reader> readers = Stream.generate(() -> new Reader(invent.label())).limit(10).toList();
      List<Entry> live = new ArrayList<>();
      for (int step = 0; step < STEPS; step++) {
        int move = mind.below(10);
        if (move < (step < STEPS / 2 ? 5 : 1)) {
          live.add(
              new Entry(
                  mind.oneIn(8) ? null : mind.pick(readers), Internals.condition(invent.filter())));
          index.add(live.get(live.size() - 1));
        } else if (move < 6 && !live.isEmpty()) {
          index.remove(live.remove(mind.below(live.size())));
        } else if (move < 7) {
          Reader reader = mind.pick(readers);
          Tag tag = invent.tag();
          index.relabel(
              reader,
              mind.oneIn(2) ? reader.label.plusSecrecy(tag) : reader.label.minusSecrecy(tag),
              tag);
        } else {
          Event event = port.createEvent();
          IntStream.rangeClosed(0, mind.below(5))
              .forEach(i -> event.addPart(invent.label(), invent.name(), invent.value()));
          compare(
              index, live, ((Handle) event).partsToPublish(), Label.of(Set.copyOf(tags), Set.of()));
        }
      }
      live.forEach(index::remove);
      assertThat(index.root.near("a")).as("what is left of the tree").isEmpty();
      assertThat(index.readers.isEmpty()).isTrue();
      assertThat(index.ends).isZero();
    }
  }

  private static void compare(Index index, List<Entry> live, LabelledPart[] parts, Label top) {
    Candidates found = index.search(parts);
    List<Entry> receivers = new ArrayList<>();
    for (int i = 0; i < found.length(); i++) {
      if (found.get(i) instanceof Entry entry
          && (i == 0 || found.get(i - 1) != entry)
          && entry.matches(entry.condition, parts, top)) {
        receivers.add(entry);
      }
    }
    assertThat(receivers)
        .as(() -> Arrays.toString(parts))
        .isEqualTo(
            live.stream().filter(entry -> entry.matches(entry.original, parts, top)).toList());
    Statistics.label("several receivers")
        .collect(receivers.size() > 1)
        .coverage(share -> share.check(true).percentage(percent -> percent > 50));
  }
}
