package io.defcon;

import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.defcon.host.Port;
import io.defcon.internal.flow.Handle;
import io.defcon.testing.RuntimeTest;
import io.defcon.testing.Scripts;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Ten times the parts or tags cost about ten times as much. The cost is counted in allocation. */
class GrowthTest extends RuntimeTest {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Tag[] tags;

  /** It leaves room for a logarithm, and for what the JIT saves. A square would be 100. */
  private void assertLinear(IntConsumer job) {
    cost(job, 100);
    long small = cost(job, 100);
    assertThat(cost(job, 1_000)).isLessThan(25 * small);
  }

  private long cost(IntConsumer job, int size) {
    restart(Limits.defaults());
    tags = Stream.generate(() -> defcon.createTag("t")).limit(size).toArray(Tag[]::new);
    seen.clear();
    long before = THREADS.getCurrentThreadAllocatedBytes();
    job.accept(size);
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }

  private Event draft() {
    return defcon.openPort("writer", Label.PUBLIC).createEvent();
  }

  private void addVersions(Event event) {
    for (int i = 0; i < tags.length; i++) {
      event.addSecretPart("x", i, tags[i]);
    }
  }

  @Test
  void readingBetweenAdditions() {
    assertLinear(
        size -> {
          Event event = draft();
          for (int i = 0; !event.has("n" + i) && i < size; i++) {
            event.addPart("n" + i, i).attachPrivilegeToPart("n0", tags[i], Privilege.ADD);
          }
          assertThat(event.partNames()).hasSize(size);
        });
  }

  @Test
  void deletingVersionsByTheirLabels() {
    assertLinear(
        size -> {
          Event event = draft();
          addVersions(event);
          Stream.of(tags).forEach(tag -> event.delPart(Label.secret(tag), "x"));
          assertThat(((Handle) event).parts().size()).isZero();
        });
  }

  @Test
  void replacingEveryPartOfAReceivedEvent() {
    assertLinear(
        size -> {
          List<Event> got = watch(Label.PUBLIC, Filter.eq("n0", -1));
          EventHandler replace =
              event -> {
                for (String name : event.partNames()) {
                  long value = event.getLong(name);
                  event.delPart(Label.PUBLIC, name).addPart(name, value - 1);
                }
              };
          deploy(unit(c -> c.subscribe(Filter.eq("n0", 0), replace)));
          send(event -> IntStream.range(0, size).forEach(i -> event.addPart("n" + i, i)));
          assertThat(got.get(0).getLong("n" + (size - 1))).isEqualTo(size - 2);
        });
  }

  @Test
  void routingAnEventOfManyLabelsToInstances() {
    assertLinear(
        size -> {
          deploy(
              unit(c -> c.subscribeManaged(Filter.exists("x"), managed((i, e, n) -> seen.add(n)))));
          send(
              event -> {
                addVersions(event);
                event.addPart("keys", 0);
                Stream.of(tags).forEach(t -> event.attachPrivilegeToPart("keys", t, Privilege.ADD));
              });
          assertThat(seen).hasSize(size);
        });
  }

  @Test
  void clearingTagsAlongAChainOfParts() {
    assertLinear(
        size -> {
          deploy(
              unit(c -> c.subscribeManaged(Filter.exists("x"), managed((i, e, n) -> seen.add(n)))));
          send(
              event -> {
                event.addSecretPart("x", 0, tags);
                for (int i = size - 1; i >= 0; i--) {
                  event.addPart(i == 0 ? Label.PUBLIC : Label.secret(tags[i - 1]), "key", i);
                  event.attachPrivilegeToPart("key", tags[i], Privilege.ADD);
                }
              });
          assertThat(seen).hasSize(1);
        });
  }

  @Test
  void retainingAnEventUnderManyKeys() {
    assertLinear(
        size -> {
          defcon.retain(Filter.any(), "x");
          send(this::addVersions);
          send(this::addVersions);
          assertThat(watchAndSettle(Label.secret(tags[7]), Filter.eq("x", 7))).hasSize(1);
        });
  }

  private List<Event> watchAndSettle(Label label, Filter filter) {
    List<Event> got = new ArrayList<>();
    Port port = defcon.openPort("late", label);
    port.subscribe(filter, got::add);
    settle();
    return got;
  }

  @Test
  void givingASpecItsGrantsAndConfigOneByOne() {
    assertLinear(
        size -> {
          Scripts.Start check =
              c -> {
                for (int i = 0; i < size; i++) {
                  seen.add(c.holds(c.config("tag" + i, Tag.class), Privilege.ADD));
                }
              };
          UnitSpec spec = unit(check);
          for (int i = 0; i < size; i++) {
            spec = spec.config("tag" + i, red).config("tag" + i, tags[i]);
            spec = spec.grant(tags[i], Privilege.ADD);
          }
          deploy(spec);
          assertThat(seen).hasSize(size).containsOnly(true);
        });
  }

  @Test
  void aLabelOfManyTagsIsMadeWithOneNodeForEach() {
    IntConsumer make = size -> assertThat(Label.secret(tags).secrecy().size()).isEqualTo(size);
    cost(make, 100);
    assertThat(cost(make, 20_000)).isLessThan(20_000 * 80);
  }
}
