package io.defcon;

import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.LabelChange.REMOVE_SECRECY;
import static io.defcon.Privilege.ADD;
import static io.defcon.Privilege.REMOVE;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.host.Port;
import io.defcon.testing.RuntimeTest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DispatchOrderTest extends RuntimeTest {
  @Test
  void subscriptionsGetAnEventOnceEachInTheOrderMadeWhateverTheIndexDoes() {
    List<String> selectors =
        List.of(
            "b = 2",
            "a = 1 AND b = 2",
            "NOT a = 5",
            "a = 1 OR b = 2",
            "a IS NOT NULL",
            "a IN (1, 3)",
            "b > 0",
            "a = 1");
    for (String selector : selectors) {
      deploy(unit(c -> c.subscribe(Filter.parse(selector), e -> seen.add(selector))));
    }
    send(e -> e.addPart("a", 1).addPart("b", 2).addPart("a", 3).addPart("a", 1));
    assertThat(seen).isEqualTo(selectors);
  }

  @Test
  void aSubscriptionMadeDuringADispatchMissesItAndACancelledOneIsSkipped() {
    deploy(
        unit(c -> {
              AtomicReference<Subscription> later = new AtomicReference<>();
              c.subscribe(
                  type("x"),
                  e -> {
                    later.get().cancel();
                    c.changeInLabel(ADD_SECRECY, red);
                    c.subscribe(type("x"), next -> seen.add("new"));
                    seen.add("first");
                  });
              later.set(c.subscribe(type("x"), e -> seen.add("cancelled")));
            })
            .grant(red, ADD, REMOVE));
    send(e -> e.addPart("type", "x").addSecretPart("p", 1, red));
    assertThat(seen).containsExactly("first");
  }

  @Test
  void eachSubscriptionIsJudgedWithTheLabelAtItsTurn() {
    for (int i = 0; i < 20; i++) {
      deploy(unit(c -> c.subscribe(Filter.eq("secret", 1), e -> seen.add("bystander"))));
    }
    deploy(
        unit(c -> {
              c.subscribe(Filter.eq("secret", 1), e -> seen.add("too early"));
              c.subscribe(type("x"), e -> c.changeInLabel(ADD_SECRECY, red));
              c.subscribe(
                  Filter.eq("secret", 1),
                  e -> {
                    seen.add("raised");
                    c.changeInLabel(REMOVE_SECRECY, red);
                  });
              c.subscribe(Filter.eq("secret", 1), e -> seen.add("too late"));
            })
            .grant(red, ADD, REMOVE));
    send(e -> e.addPart("type", "x").addSecretPart("secret", 1, red));
    assertThat(seen).containsExactly("raised");
  }

  @Test
  void aUnitReceivesItsOwnEvents() {
    deploy(
        unit(
            c -> {
              c.subscribe(type("x"), e -> seen.add("own"));
              c.publish(c.createEvent().addPart("type", "x"));
            }));
    assertThat(seen).containsExactly("own");
  }

  /** The expected receivers come from plain Java predicates over what each label can see. */
  @Test
  void theIndexFindsTheSameReceiversAsTryingEverySubscription() {
    record Entry(int id, Label label, Predicate<Set<String>> test, Subscription subscription) {}

    Random random = new Random(7);
    List<Label> labels =
        List.of(
            Label.PUBLIC,
            Label.secret(red),
            Label.secret(blue),
            Label.secret(green),
            Label.secret(red, blue));
    List<Port> ports =
        IntStream.range(0, 30).mapToObj(i -> defcon.openPort("p", labels.get(i % 5))).toList();
    List<Entry> live = new ArrayList<>();
    for (int round = 0; round < 1_500; round++) {
      int id = round;
      int port = random.nextInt(ports.size());
      String one = "abc".charAt(random.nextInt(3)) + " = " + random.nextInt(2);
      String two = "abc".charAt(random.nextInt(3)) + " = " + random.nextInt(2);
      boolean both = random.nextBoolean();
      live.add(
          new Entry(
              id,
              labels.get(port % 5),
              facts ->
                  both
                      ? facts.contains(one) && facts.contains(two)
                      : facts.contains(one) || facts.contains(two),
              ports
                  .get(port)
                  .subscribe(
                      Filter.parse(one + (both ? " AND " : " OR ") + two), e -> seen.add(id))));
      while (!live.isEmpty() && random.nextInt(400) < live.size() + (round > 1_000 ? 200 : 0)) {
        live.remove(random.nextInt(live.size())).subscription().cancel();
      }

      Map<Label, Set<String>> visible = new HashMap<>();
      seen.clear();
      send(
          event -> {
            for (int i = random.nextInt(5); i >= 0; i--) {
              Label label = labels.get(random.nextInt(5));
              String name = String.valueOf("abc".charAt(random.nextInt(3)));
              int value = random.nextInt(2);
              event.addPart(label, name, value);
              labels.stream()
                  .filter(label::canFlowTo)
                  .forEach(
                      l ->
                          visible
                              .computeIfAbsent(l, k -> new HashSet<>())
                              .add(name + " = " + value));
            }
          });
      assertThat(seen)
          .isEqualTo(
              live.stream()
                  .filter(e -> e.test().test(visible.getOrDefault(e.label(), Set.of())))
                  .map(Entry::id)
                  .toList());
    }
  }
}
