package io.defcon;

import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.host.Port;
import io.defcon.testing.RuntimeTest;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValueSizeTest extends RuntimeTest {
  private static final int MIB = 1 << 20;
  private static final String HALF = "x".repeat(MIB / 2);

  record Pair(Object left, Object right) {}

  private Port smallPort() {
    restart(Limits.defaults().with(Limit.VALUE_MIB, 1));
    return defcon.openPort("port", Label.PUBLIC);
  }

  private void receiveUnderSmallLimit(BiConsumer<UnitContext, Event> handler) {
    smallPort();
    deploy(unit(c -> c.subscribe(Filter.exists("a"), e -> handler.accept(c, e))));
  }

  private static Object nested(int levels, UnaryOperator<Object> wrap) {
    return Stream.iterate((Object) "x", wrap).skip(levels).findFirst().orElseThrow();
  }

  private static boolean fits(Runnable addition) {
    try {
      addition.run();
      return true;
    } catch (LimitExceededException e) {
      return false;
    }
  }

  @Test
  void whatIsSmallToKeepAndEndlessToWriteIsRefusedAndTheHostIsTold() {
    Event event = defcon.openPort("port", Label.PUBLIC).createEvent();
    List<Object> values =
        List.of(
            nested(40, x -> List.of(x, x)),
            nested(60, x -> Map.of(1, x, 2, x, 3, x)),
            nested(40, x -> new Pair(x, x)),
            nested(20, x -> new Pair(new FreezableList<>(List.of(x, x)), x)),
            BigInteger.ONE.shiftLeft(2_000_000),
            new BigDecimal(BigInteger.ONE.shiftLeft(2_000_000), 2));
    for (Object value : values) {
      assertThatThrownBy(() -> event.addPart("value", value))
          .isInstanceOf(LimitExceededException.class)
          .hasMessageContainingAll("VALUE_MIB is 16", "written out in full");
    }
    assertThat(event.partNames()).isEmpty();
    assertThat(heard.limits).hasSameSizeAs(values).containsOnly(Limit.VALUE_MIB);
  }

  @Test
  void theNamesAndValuesOfAnEventCountTogetherToTheByte() {
    Port port = smallPort();
    Event event = port.createEvent().addPart("a", HALF).addPart("b", new byte[MIB / 2 - 12]);
    assertThat(fits(() -> event.addPart("abc", 1.5))).isFalse();
    assertThat(fits(() -> event.addPart("ab", 1))).isTrue();
    assertThat(fits(() -> event.addPart("c", ""))).isFalse();
    assertThat(fits(() -> port.createEvent().addPart(HALF + HALF, 1))).isFalse();
    event.delPart(Label.PUBLIC, "a");
    assertThat(fits(() -> event.addPart("a", HALF + "x"))).isFalse();
    assertThat(fits(() -> event.addPart("a", HALF))).isTrue();
  }

  @Test
  void copyingPartsIsNoWayRoundTheLimit() {
    receiveUnderSmallLimit(
        (c, e) -> {
          Event own = c.createEvent().addVisibleParts(e);
          seen.add(fits(() -> own.addVisibleParts(e)));
          seen.add(fits(() -> c.cloneEvent(e, Label.PUBLIC).addPart("b", HALF)));
          seen.add(fits(() -> c.cloneEvent(own, Label.secret(red)).addPart("b", HALF)));
        });
    send(e -> e.addPart("a", HALF));
    assertThat(seen).containsExactly(false, false, false);
  }

  @Test
  void hiddenPartsNeverCount() {
    receiveUnderSmallLimit(
        (c, e) -> {
          seen.add(fits(() -> c.createEvent().addVisibleParts(e).addPart("b", HALF)));
          seen.add(fits(() -> c.cloneEvent(e, Label.PUBLIC).addPart("b", HALF)));
        });
    send(e -> e.addPart("a", 1).addSecretPart("hidden", HALF, red));
    assertThat(seen).containsExactly(true, true);
  }

  @Test
  void aReceiverIsChargedForAllThatItAddsAndForNothingElse() {
    smallPort();
    UnitSpec twice =
        unit(
            c -> {
              for (int i = 0; i < 2; i++) {
                c.subscribe(Filter.exists("a"), e -> seen.add(fits(() -> e.addPart("b", HALF))));
              }
            });
    deploy(twice);
    deploy(twice);
    send(e -> e.addPart("a", HALF));
    assertThat(seen).containsExactly(true, false, true, false);
  }

  @Test
  void aRequestToAGateHasTheSameLimit() {
    deploy(
        unit(
            c ->
                seen.add(fits(() -> c.call("any", nested(40, x -> List.of(x, x)), String.class)))));
    assertThat(seen).containsExactly(false);
  }

  @Test
  void aSizeStaysExactAsSharedCollectionsChange() {
    Random random = new Random(1);
    List<FreezableList<Object>> lists =
        Stream.generate(FreezableList<Object>::new).limit(7).toList();
    FreezableMap<Object, Object> top = new FreezableMap<>();
    for (int step = 0; step < 3_000; step++) {
      int at = random.nextInt(lists.size());
      FreezableList<Object> list = lists.get(at);
      Object value =
          at > 0 && random.nextBoolean() ? lists.get(random.nextInt(at)) : "x".repeat(step % 9);
      if (list.size() < 1 + random.nextInt(4)) {
        list.add(value);
      } else if (random.nextBoolean()) {
        list.remove(random.nextInt(list.size()));
      } else {
        list.set(0, value);
      }
      top.put("k" + step % 3, list);
      assertThat(ValueSize.of(top)).isEqualTo(counted(top));
    }
  }

  private static long counted(Object value) {
    if (value instanceof String text) {
      return text.length();
    }
    Stream<?> contents =
        value instanceof Map<?, ?> map
            ? Stream.concat(map.keySet().stream(), map.values().stream())
            : ((List<?>) value).stream();
    return contents.mapToLong(inner -> 8 + counted(inner)).sum();
  }

  @Test
  void aValueCannotBeGrownPastTheLimitFromBelow() {
    FreezableList<Object> bottom = new FreezableList<>();
    Object top = bottom;
    for (int level = 0; level < 10; level++) {
      top = new FreezableList<>(List.of(top, top));
    }
    bottom.add("x".repeat(1_024));
    Object value = top;
    assertThat(fits(() -> smallPort().createEvent().addPart("top", value))).isFalse();
  }

  @Test
  void collectionsPrintAsTheJdksDo() {
    Map<Object, Object> map = new LinkedHashMap<>();
    map.put(List.of(1, 2), new LinkedHashSet<>(List.of("a", List.of())));
    map.put("k", new ArrayList<>(List.of(Map.of(), new Pair(1, "b"), 2.5)));
    assertThat(new FreezableMap<>(map)).hasToString(map.toString());
  }
}
