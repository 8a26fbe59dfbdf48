package io.defcon.isolation.ordinary;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.isolation.testing.Jars;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** The sandbox's copies of the hash tables cannot be told from the JDK's. */
class HashTablesTest extends Feature {
  @Test
  void randomStepsLeaveTheSameContentsInTheSameOrder() throws Exception {
    assertUnchanged(
        """
        /** Few hashes, so that bins become trees. */
        record Key(int n) implements Comparable<Key> {
          public int hashCode() { return n % 7; }
          public int compareTo(Key other) { return n - other.n; }
        }
        """,
        """
        for (Map<Object, Integer> map : List.<Map<Object, Integer>>of(new HashMap<>(), new LinkedHashMap<>(4, 1, true),
            new Hashtable<>(), new java.util.concurrent.ConcurrentHashMap<>())) {
          Random random = new Random(1);
          long answers = 0;
          for (int step = 0; step < 5_000; step++) {
            int n = random.nextInt(300);
            Object key = n % 3 == 0 ? "k" + n : n % 3 == 1 ? new Key(n) : List.of(n * 1.5);
            answers = 31 * answers + Objects.hashCode(switch (random.nextInt(8)) {
              case 0 -> map.remove(key);
              case 1 -> map.merge(key, n, Integer::sum);
              case 2 -> map.computeIfAbsent(key, any -> n);
              case 3 -> map.compute(key, (any, old) -> old == null ? (Integer) n : null);
              case 4 -> map.values().remove(n);
              case 5 -> map.get(key);
              default -> map.put(key, step);
            });
          }
          say(map.getClass().getName(), answers, map.hashCode(), map.toString().hashCode(), map.keySet().stream().limit(9).toList());
          say(map.equals(new HashMap<>(map)), map instanceof AbstractMap, map.entrySet().removeIf(entry -> entry.getValue() > 9), map);
        }
        """);
  }

  @Test
  void clonesLocksCastsAndChangesDuringALoopBehaveTheSame() throws Exception {
    assertUnchanged(
        "static HashMap<String, Integer>[] shelves = new HashMap[] {new LinkedHashMap<>()};",
        """
        IdentityHashMap<Object, Integer> same = new IdentityHashMap<>(Map.of(new int[0], 1));
        same.keySet();
        Map<?, ?> copy = (Map<?, ?>) same.clone();
        copy.keySet().clear();
        HashSet<String> set = (HashSet<String>) Stream.of("b", "a", "b").collect(Collectors.toSet());
        synchronized (set) { say(same.size(), copy, set.clone(), shelves[0], Stream.of(2, 1, 2, null, null).distinct().toList()); }
        say(tried(() -> set.forEach(word -> set.add(word + word))));
        Map<Integer, Integer> shared = new java.util.concurrent.ConcurrentHashMap<>(Map.of(1, 1));
        for (int key : shared.keySet()) shared.put(Math.min(key + 1, 5), 0);
        say(shared, shared.entrySet().toString(), tried(() -> shared.put(1, null)), tried(() -> Stream.of(1, 1).collect(Collectors.toMap(n -> n, n -> n))));
        """);
  }

  @Test
  void constantSetsAndMapsRefuseWhatTheJdksDo() throws Exception {
    assertUnchanged(
        "static String failure(Task task) { return tried(task).getClass().getName(); }",
        """
        Set<Integer> set = Set.of(1, 2, 3);
        Map<String, Long> map = Map.of("a", 1L, "b", 2L, "c", 3L);
        say(new TreeSet<>(set), new TreeMap<>(map), set.hashCode(), map.hashCode(), Set.of(), Map.of(), Set.copyOf(List.of(1, 1)), Map.copyOf(map).equals(map));
        say(Set.copyOf(set) == set, Map.copyOf(map) == map, tried(() -> Set.of(1, 2, 1)), tried(() -> Map.of(1, 2, 3, 4, 1, 5)));
        for (Task task : List.<Task>of(() -> set.contains(null), () -> set.remove(9), () -> Set.of(1, null), () -> map.get(null),
            () -> map.getOrDefault(null, 1L), () -> map.containsKey(null), () -> map.containsValue(null), () -> map.putIfAbsent("a", 1L),
            () -> map.entrySet().iterator().next().setValue(1L), () -> Map.of(1, null), () -> ZoneId.getAvailableZoneIds().clear())) {
          say(failure(task));
        }
        """);
  }

  @Test
  void whatTheJdkPrintsOrHashesForAUnitIsUnchanged() throws Exception {
    assertUnchanged(
        """
        static class Money extends Number {
          public int intValue() { return 2; } public long longValue() { return 2; }
          public float floatValue() { return 2; } public double doubleValue() { return 2.5; }
        }
        """,
        """
        say(new java.text.DecimalFormat("0.0").format(new Money()), java.text.MessageFormat.format("{0,number} {1}", new Money(), List.of(1)));
        say(new EventObject("bob@example.com"), new HashSet<>(List.of(Collectors.toList(), Collectors.toSet())).size());
        say(new java.time.format.DateTimeFormatterBuilder().appendText(java.time.temporal.ChronoField.ERA, Map.of(1L, "now")).toFormatter()
            .withResolverFields(Set.of(java.time.temporal.ChronoField.ERA)).format(LocalDate.EPOCH));
        """);
  }

  @Test
  void aLibraryMayNamePropertiesAsAHashtableAndHaveLambdasOfAnIncompleteType() throws Exception {
    Map<String, byte[]> entries =
        Jars.compile(
            folder,
            Jars.unit(
                """
                public static class Gone {}
                public interface Lib {
                  int size();
                  default void other(Gone gone) {}
                  static int size(Hashtable<?, ?> table) { return table.size(); }
                  static int never(Properties properties) { return size(properties); }
                }""",
                "c.log(Lib.size(new Hashtable<>()) + \" \" + ((Object) (Lib) () -> c.hashCode()).hashCode());"));
    entries.remove("acme/Main$Gone.class");
    Path library =
        Jars.pack(folder, Map.of("acme/Main$Lib.class", entries.remove("acme/Main$Lib.class")));
    Path jar = Jars.pack(folder, entries);

    List<String> first = List.copyOf(inside(jar, 1, library));
    assertThat(first).singleElement().asString().startsWith("0 ");
    assertThat(inside(jar, 1, library)).isEqualTo(first);
  }

  @Test
  @EnabledForJreRange(minVersion = 21)
  void sequencedViewsAndSizedFactoriesWork() throws Exception {
    assertUnchanged(
        "",
        """
        LinkedHashMap<Integer, Integer> map = LinkedHashMap.newLinkedHashMap(3);
        map.put(1, 1);
        map.putFirst(2, 2);
        LinkedHashSet<Integer> set = new LinkedHashSet<>(map.sequencedKeySet().reversed());
        say(map.reversed(), map.sequencedValues().reversed(), map.pollLastEntry(), set.reversed(), set.removeFirst(), HashSet.newHashSet(1));
        """);
  }
}
