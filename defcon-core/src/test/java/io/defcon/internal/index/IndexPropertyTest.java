package io.defcon.internal.index;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import io.defcon.internal.flow.Draft;
import io.defcon.testing.Inventor;
import io.defcon.testing.Mind;
import io.defcon.testing.Principals;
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
      Entries index = new Entries();
      List<IndexedReader> readers =
          Stream.generate(() -> Principals.reading(invent.label())).limit(10).toList();
      List<Entries.Entry> live = new ArrayList<>();
      for (int step = 0; step < STEPS; step++) {
        int move = mind.below(10);
        if (move < (step < STEPS / 2 ? 5 : 1)) {
          live.add(index.add(mind.oneIn(8) ? null : mind.pick(readers), invent.filter()));
        } else if (move < 6 && !live.isEmpty()) {
          index.remove(live.remove(mind.below(live.size())));
        } else if (move < 7) {
          IndexedReader reader = mind.pick(readers);
          Tag tag = invent.tag();
          Stream.of(Privilege.values()).forEach(privilege -> reader.grant(tag, privilege));
          reader.changeIn(
              mind.oneIn(2) ? LabelChange.ADD_SECRECY : LabelChange.REMOVE_SECRECY, tag);
          index.index.relabel(reader, reader.in(), tag);
        } else {
          Event event = port.createEvent();
          Label usual = invent.label();
          boolean mixed = mind.oneIn(2);
          IntStream.rangeClosed(0, mind.below(5))
              .forEach(
                  i ->
                      event.addPart(mixed ? invent.label() : usual, invent.name(), invent.value()));
          compare(index, live, (Draft) event, Label.of(Set.copyOf(tags), Set.of()));
        }
      }
      live.forEach(index::remove);
      assertThat(index.index.root.isLeaf()).as("nothing is left of the tree").isTrue();
      assertThat(index.index.newestReaders).isNull();
      assertThat(tags).allMatch(tag -> API.readerLists(tag) == null);
    }
  }

  /** One that sees all is handed each event that might match, and tests its filter itself. */
  private static void compare(Entries index, List<Entries.Entry> live, Draft event, Label top) {
    List<Entries.Entry> receivers =
        index.receivers(event).stream()
            .filter(entry -> entry.principal != null || event.matches(entry.filter(), top))
            .toList();

    assertThat(receivers)
        .as(() -> Arrays.toString(event.shared()))
        .isEqualTo(
            live.stream()
                .filter(
                    entry ->
                        event.matches(
                            entry.original, entry.principal == null ? top : entry.viewer()))
                .toList());
    Statistics.label("several receivers")
        .collect(receivers.size() > 1)
        .coverage(share -> share.check(true).percentage(percent -> percent > 50));
  }
}
