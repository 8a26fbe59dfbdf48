package io.defcon;

import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.testing.RuntimeTest;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ValueTest extends RuntimeTest {
  enum Side {
    BUY,
    SELL {
      @Override
      public String toString() {
        return "sell";
      }
    }
  }

  enum Counter {
    ONE;

    int count;
  }

  record Holder(Object content) {}

  record Disguised(List<String> names) {
    @Override
    public List<String> names() {
      return new FreezableList<>(names);
    }
  }

  record Private(int value) implements NeverShared {}

  private Event event() {
    return defcon.openPort("port", Label.PUBLIC).createEvent();
  }

  private Object stored(Object data) {
    return event().addPart("p", data).get("p", Object.class);
  }

  @Test
  void valuesAreSharedUncopied() {
    List<Object> values =
        List.of(
            "s",
            true,
            'c',
            (byte) 1,
            (short) 1,
            1,
            1L,
            1f,
            1d,
            BigDecimal.TEN,
            BigInteger.TEN,
            new UUID(1, 2),
            Instant.EPOCH,
            Duration.ZERO,
            LocalDate.EPOCH,
            ZonedDateTime.parse("2013-10-08T09:30-04:00[America/New_York]"),
            DayOfWeek.MONDAY,
            red,
            Label.secret(red),
            Side.SELL,
            new Holder(new Holder(Side.BUY)),
            new FreezableList<>(List.of(1)),
            new FreezableSet<>(),
            new FreezableMap<>(),
            new FreezableBytes(2));
    assertThat(values).allSatisfy(value -> assertThat(stored(value)).isSameAs(value));
  }

  static Stream<Object> nonValues() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    return Stream.of(
            new Object(),
            new Date(),
            new StringBuilder(),
            new AtomicLong(),
            new int[1],
            new ArrayDeque<>(),
            new BigDecimal(1) {},
            new BigInteger("1") {},
            Counter.ONE,
            new Private(1),
            new Holder(null),
            new Holder(new Date()),
            new Holder(new byte[1]),
            new Disguised(new ArrayList<>()),
            List.of(new Date()),
            Map.of(new Date(), 1),
            Collections.singletonList(null),
            Optional.of(1),
            cycle)
        .map(value -> org.junit.jupiter.api.Named.of(value.getClass().getName(), value));
  }

  @ParameterizedTest
  @MethodSource("nonValues")
  void anythingElseIsRefusedAsAPartAnOperandAndAConfigValue(Object data) {
    assertThatThrownBy(() -> stored(data)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> Filter.eq("p", data)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> Filter.in("p", 1, data)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> UnitSpec.offered("u").config("p", data))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> new FreezableList<>().add(data))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aRefusalSaysWhatToUse() {
    assertThatThrownBy(() -> stored(new Date()))
        .hasMessageContaining("java.util.Date")
        .hasMessageContaining("Instant");
    assertThatThrownBy(() -> stored(new int[0])).hasMessageContaining("FreezableList");
    assertThatThrownBy(() -> stored(null))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Leave");
  }

  @Test
  void otherCollectionsAreCopiedDeeply() {
    byte[] bytes = {1};
    List<Object> inner = new ArrayList<>(List.of(bytes));
    Object copy = stored(Map.of("k", inner, "s", Set.of(1)));
    inner.add("late");
    bytes[0] = 2;

    assertThat(copy)
        .isEqualTo(Map.of("k", List.of(new FreezableBytes(new byte[] {1})), "s", Set.of(1)));
    assertThat(((Freezable) ((Map<?, ?>) copy).get("k")).isFrozen()).isTrue();
  }

  @Test
  void freezingReachesAllThatIsContainedAndNothingElse() {
    FreezableBytes bytes = new FreezableBytes(1);
    FreezableList<Object> removed = new FreezableList<>();
    FreezableList<Object> inner = new FreezableList<>(List.of(bytes, removed));
    FreezableList<Object> sibling = new FreezableList<>(List.of(inner));
    FreezableList<Object> inRecord = new FreezableList<>();
    FreezableMap<String, Object> outer = new FreezableMap<>(Map.of("inner", inner));
    inner.remove(1);
    bytes.set(0, (byte) 1);
    stored(outer);
    stored(new Holder(inRecord));

    assertThat(List.of(outer, inner, bytes, inRecord)).allMatch(Freezable::isFrozen);
    assertThatThrownBy(() -> bytes.set(0, (byte) 2))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThat(removed.add(1)).isTrue();
    sibling.clear();
    assertThat(inner.isFrozen()).isTrue();
  }

  @Test
  void aFrozenObjectIsReadOnlyThroughEveryViewEvenOneTakenEarlier() {
    FreezableList<Integer> list = new FreezableList<>(List.of(2, 1));
    FreezableSet<Integer> set = new FreezableSet<>(List.of(1));
    FreezableMap<String, Integer> map = new FreezableMap<>(Map.of("k", 1));
    ListIterator<Integer> cursor = list.listIterator();
    cursor.next();
    List<Integer> sublist = list.subList(0, 1);
    Iterator<Integer> members = set.iterator();
    members.next();
    Map.Entry<String, Integer> entry = map.entrySet().iterator().next();
    stored(List.of(list, set, map));

    List<Runnable> changes =
        List.of(
            () -> list.add(1),
            () -> list.set(0, 1),
            () -> list.remove(0),
            list::clear,
            () -> list.sort(null),
            () -> list.replaceAll(x -> x),
            () -> list.removeIf(x -> false),
            cursor::remove,
            () -> cursor.set(1),
            () -> cursor.add(1),
            sublist::clear,
            () -> sublist.add(1),
            () -> set.add(1),
            () -> set.remove(1),
            set::clear,
            members::remove,
            () -> map.put("k", 2),
            () -> map.remove("k"),
            map::clear,
            () -> entry.setValue(2),
            () -> map.keySet().remove("k"),
            () -> map.values().clear(),
            () -> map.entrySet().removeIf(e -> true),
            () -> map.merge("k", 1, Integer::sum),
            () -> map.replaceAll((k, v) -> v),
            () -> map.computeIfAbsent("n", k -> 1));
    assertThat(changes)
        .allSatisfy(
            change ->
                assertThatThrownBy(change::run).isInstanceOf(UnsupportedOperationException.class));
    assertThat(List.<Object>of(list, set, map))
        .containsExactly(List.of(2, 1), Set.of(1), Map.of("k", 1));
  }

  @Test
  void aFrozenObjectIsNotWrittenWhenItIsPutInAnotherCollection() throws Exception {
    FreezableList<Object> nested = new FreezableList<>(List.of(1));
    stored(new FreezableList<>(List.of(nested)));
    List<Object> before = fields(nested);
    FreezableList<Object> other = new FreezableList<>(List.of(nested));
    assertThat(fields(nested)).isEqualTo(before);
    other.clear();
    stored(nested);
    assertThat(fields(nested)).isEqualTo(before);
  }

  private static List<Object> fields(Freezable object) throws IllegalAccessException {
    List<Object> values = new ArrayList<>();
    for (Field field : Nesting.class.getDeclaredFields()) {
      field.setAccessible(true);
      values.add(System.identityHashCode(field.get(object.nesting)));
    }
    return values;
  }

  @Test
  void codeThatRunsInsideAChangeCannotChangeWhatItHasJustFrozen() {
    FreezableMap<Object, Object> map = new FreezableMap<>(Map.of("k", 1));
    Object freezingKey =
        new Object() {
          @Override
          public int hashCode() {
            return "k".hashCode();
          }

          @Override
          public boolean equals(Object other) {
            map.freeze();
            return true;
          }
        };
    FreezableList<Object> list = new FreezableList<>();
    List<Object> freezingList =
        new AbstractList<>() {
          @Override
          public Object get(int index) {
            list.freeze();
            return 1;
          }

          @Override
          public int size() {
            return 1;
          }
        };

    assertThatThrownBy(() -> map.remove(freezingKey))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> list.add(freezingList))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThat(map).hasSize(1);
    assertThat(list).isEmpty();
  }

  @Test
  void aCycleIsRefusedAndChangesNothing() {
    FreezableList<Object> inner = new FreezableList<>();
    FreezableList<Object> outer = new FreezableList<>(List.of(inner));
    FreezableSet<Object> set = new FreezableSet<>();
    for (Object cycle : List.of(inner, outer, new Holder(outer), List.of(outer))) {
      assertThatThrownBy(() -> inner.add(cycle))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("cycle");
    }
    assertThatThrownBy(() -> set.add(set)).isInstanceOf(IllegalArgumentException.class);
    assertThat(inner.add(1) && set.add(1)).isTrue();
  }

  @Test
  void nestingStopsAt64LevelsHoweverItIsBuilt() {
    List<UnaryOperator<Object>> wrappers =
        List.of(
            x -> List.of(x, 1),
            x -> Map.of("k", x),
            Holder::new,
            x -> new FreezableList<>(List.of(1, x)));
    for (UnaryOperator<Object> wrap : wrappers) {
      Object deep = Stream.iterate((Object) 1, wrap).skip(64).findFirst().orElseThrow();
      assertThat(stored(deep) != null).isTrue();
      assertThatThrownBy(() -> stored(wrap.apply(deep)))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("64");
    }
  }

  @Test
  void nestingIsTrackedAsInnerListsGrowAndShrink() {
    FreezableList<Object> top = new FreezableList<>();
    List<FreezableList<Object>> levels = new ArrayList<>(List.of(top));
    while (levels.size() < 64) {
      FreezableList<Object> next = new FreezableList<>();
      levels.get(levels.size() - 1).add(next);
      levels.add(next);
    }
    assertThatThrownBy(() -> levels.get(63).add(List.of())).hasMessageContaining("64");
    assertThatThrownBy(() -> new FreezableList<>().add(top)).hasMessageContaining("64");
    levels.get(62).clear();
    assertThat(new FreezableList<>().add(top)).isTrue();
  }

  @Test
  void configIsFrozenWhenItIsSupplied() {
    List<String> symbols = new ArrayList<>(List.of("BAC"));
    UnitSpec spec =
        unit(c -> seen.addAll(List.of(c.config("symbols", List.class), c.config("n", Long.class))))
            .config("symbols", symbols)
            .config("n", 5);
    symbols.add("AIG");
    deploy(spec);
    assertThat(seen).containsExactly(List.of("BAC"), 5L);
  }

  @Test
  void noOtherClassCanExtendFreezable() {
    assertThat(Freezable.class.getPermittedSubclasses())
        .hasSize(4)
        .allMatch(type -> Modifier.isFinal(type.getModifiers()));
  }
}
