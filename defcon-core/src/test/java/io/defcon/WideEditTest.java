package io.defcon;

import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.host.Port;
import io.defcon.testing.RuntimeTest;
import io.defcon.testing.Scripts;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An event of many parts is stored in another way than a small one, and behaves the same. */
class WideEditTest extends RuntimeTest {
  private record Entry(String name, Label label, long value) {}

  /**
   * An event with the plain list that it should behave as. Blue parts are hidden from its owner.
   */
  private final class Model {
    final Event event;
    final List<Entry> parts;
    final List<Entry> inherited;

    Model(Event event, List<Entry> from) {
      this.event = event;
      parts = new ArrayList<>(from);
      inherited = List.copyOf(from);
    }

    void edit(int steps, int deletionsInTen) {
      for (int step = 0; step < steps; step++) {
        String name = "n" + random.nextInt(12);
        Label label = labels().get(random.nextInt(4));
        if (random.nextInt(10) < deletionsInTen) {
          event.delPart(label, name);
          parts.removeIf(
              part ->
                  part.name.equals(name)
                      && part.label.equals(label)
                      && (label.canFlowTo(sight()) || !inherited.contains(part)));
        } else {
          parts.add(new Entry(name, label, ++values));
          if (random.nextBoolean()) {
            event.addPart(label, name, values);
          } else {
            event.addPart(label, name, (Object) values);
          }
        }
        if (random.nextInt(3) == 0) {
          assertThat(values(event, name))
              .isEqualTo(
                  visible(parts, sight())
                      .filter(part -> part.name.equals(name))
                      .map(Entry::value)
                      .toList());
        }
      }
      assertThat(event).hasToString(text(parts, sight()));
    }
  }

  private final Random random = new Random(1);
  private long values;

  private List<Label> labels() {
    return List.of(Label.PUBLIC, Label.secret(red), Label.secret(green), Label.secret(blue));
  }

  private Label sight() {
    return Label.secret(red, green);
  }

  private static Stream<Entry> visible(List<Entry> parts, Label viewer) {
    return parts.stream().filter(part -> part.label.canFlowTo(viewer));
  }

  private static String text(List<Entry> parts, Label viewer) {
    return visible(parts, viewer)
        .map(part -> part.name + "=" + part.value)
        .collect(Collectors.joining(", ", "Event{", "}"));
  }

  private void asEditor(Scripts.Start script) {
    deploy(unit(script).input(sight()).declassify(red, green));
  }

  @Test
  void draftsAndTheirClonesChangeApart() {
    Label all = Label.secret(red, green, blue);
    List<Event> got = watch(all, Filter.any());
    asEditor(
        c -> {
          List<Model> drafts = new ArrayList<>(List.of(new Model(c.createEvent(), List.of())));
          for (int turn = 0; turn < 300; turn++) {
            Model one = drafts.get(random.nextInt(drafts.size()));
            one.edit(random.nextInt(80), List.of(0, 2, 5, 10).get(random.nextInt(4)));
            if (turn % 15 == 0) {
              drafts.add(new Model(c.cloneEvent(one.event, Label.PUBLIC), one.parts));
            }
          }
          for (Model one : drafts) {
            c.publish(one.event);
            if (!one.parts.isEmpty()) {
              seen.add(text(one.parts, all));
            }
          }
        });
    assertThat(got).hasSizeGreaterThan(15).map(e -> (Object) e.toString()).isEqualTo(seen);
  }

  @Test
  void aReleaseDeletesThePartsThatWereDeletedThroughTheHandle() {
    Label all = Label.secret(red, green, blue);
    List<Event> got = watch(all, Filter.exists("done"));
    asEditor(
        c -> {
          List<Model> sent = new ArrayList<>();
          c.subscribe(
              Filter.any(),
              event -> {
                Model received = new Model(event, sent.remove(0).parts);
                received.edit(random.nextInt(200), 3 + random.nextInt(8));
                event.addPart("done", 0);
                received.parts.add(new Entry("done", Label.PUBLIC, 0));
                seen.add(text(received.parts, all));
              });
          for (int i = 0; i < 60; i++) {
            Model draft = new Model(c.createEvent(), List.of());
            draft.edit(20 + 2 * i, 1);
            sent.add(draft);
            c.publish(draft.event);
          }
        });
    assertThat(got).hasSize(60).map(e -> (Object) e.toString()).isEqualTo(seen);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void aDraftThatHasBeenEmptiedStillBindsItsParts(int size) {
    List<Event> got = watch(Label.secret(red), Filter.any());
    send(
        Label.secret(red),
        event -> {
          IntStream.range(0, size).forEach(i -> event.addPart("old", i));
          event.delPart(Label.PUBLIC, "old").addPart(Label.PUBLIC, "new", 1);
        });
    assertThat(labelOf(got.get(0), "new")).isEqualTo(Label.secret(red));
  }

  @Test
  void aDeletedPublicPartLeavesNoTraceOfASecretEvent() {
    List<Event> got = watch(Label.PUBLIC, Filter.any());
    send(
        event -> {
          event.addPart("open", 0);
          IntStream.range(0, 100).forEach(i -> event.addSecretPart("n" + i, i, red));
          event.delPart(Label.PUBLIC, "open");
        });
    assertThat(got).isEmpty();
  }

  @Test
  void deletingAnInheritedPartMakesNoRoomAndDeletingAnAddedOneDoes() {
    restart(Limits.defaults().with(Limit.PARTS_PER_EVENT, 50));
    Port port = defcon.openPort("port", Label.PUBLIC);
    Event original = port.createEvent();
    IntStream.range(0, 50).forEach(i -> original.addPart("old" + i, i));
    asEditor(
        c ->
            c.subscribe(
                Filter.any(),
                event -> {
                  IntStream.range(0, 50).forEach(i -> event.addPart("new" + i, i));
                  event.delPart(Label.PUBLIC, "old1").delPart(Label.PUBLIC, "new1");
                  event.addPart("fits", 0);
                  assertThatThrownBy(() -> event.addPart("over", 0))
                      .isInstanceOf(LimitExceededException.class);
                  seen.add(event.partNames().size());
                }));
    port.publish(original);
    settle();
    assertThat(seen).containsExactly(99);
  }

  @Test
  void partsThatNoFilterNamesDoNotChangeWhichInstancesGetAnEvent() {
    List<Tag> tags = Stream.generate(() -> defcon.createTag("t")).limit(12).toList();
    UnitSpec instance = managed((c, event, count) -> seen.add(c.inputLabel()));
    UnitSpec owner = unit(c -> c.subscribeManaged(Filter.parse("x > 0 AND y IS NULL"), instance));
    for (Tag tag : tags.subList(0, 6)) {
      owner = owner.grant(tag, Privilege.ADD);
    }
    deploy(owner);
    int deliveries = 0;
    for (long seed = 0; seed < 60; seed++) {
      List<Object> small = instancesFor(new Random(seed), tags, 0);
      assertThat(instancesFor(new Random(seed), tags, 20)).isEqualTo(small);
      deliveries += small.size();
    }
    assertThat(deliveries).isGreaterThan(200);
  }

  private List<Object> instancesFor(Random choice, List<Tag> tags, int padding) {
    send(
        event -> {
          for (int i = 0; i < 28; i++) {
            String name = i < 22 ? "x" : i < 24 ? "y" : "key";
            Tag[] secrecy =
                choice.ints(i == 27 ? 0 : 2, 0, 12).mapToObj(tags::get).toArray(Tag[]::new);
            event.addSecretPart(name, choice.nextInt(4), secrecy);
            for (int carried = 0; i > 20 && carried < 3; carried++) {
              event.attachPrivilegeToPart(name, tags.get(choice.nextInt(12)), Privilege.ADD);
            }
          }
          IntStream.range(0, padding).forEach(i -> event.addPart("padding", i));
        });
    return take(seen);
  }
}
