package io.defcon.isolation.conformance;

import java.util.List;
import java.util.stream.Stream;

/** Neither the order of a hash table nor its calls of a key show the JVM's identity hashes. */
class TableOrderTest extends Conformance {
  private static final String MEMBERS =
      """
      static final StringBuilder asked = new StringBuilder();
      /** All collide, so a table that has many breaks ties by identity. */
      record Same(int n) {
        public int hashCode() { return 1; }
        public boolean equals(Object other) { asked.append(other); return other instanceof Same same && same.n == n; }
      }
      static class Own extends HashSet<Object> {}
      static List<Object> arrays() { return IntStream.range(0, 40).<Object>mapToObj(n -> new int[] {n}).toList(); }
      static List<Object> colliding() { return IntStream.range(0, 40).<Object>mapToObj(Same::new).toList(); }
      static Object order(Collection<?> keys) {
        return keys.stream().map(key -> key instanceof int[] array ? array[0] : key instanceof Same ? key : "").toList();
      }
      static Object filled(Set<Object> set, List<Object> keys) { set.addAll(keys); return order(set); }
      static Object filled(Map<Object, Boolean> map, List<Object> keys) { return filled(Collections.newSetFromMap(map), keys); }
      static Object calls(Object done) { return asked.toString(); }
      static Object tried(Runnable call) { try { call.run(); } catch (ClassCastException e) { } return asked.toString(); }
      static Map sorted() {
        Map<Object, Object> map = new TreeMap<>(Comparator.comparing(Object::toString));
        colliding().forEach(key -> map.put(key, ""));
        return map;
      }
      static Object probed() {
        Set<Object> frozen = new FreezableSet<>();
        for (int i = 0; i < 40; i++) frozen.add(List.of(i, -31 * i - 960));
        return calls(frozen.contains(new Same(0)));
      }
      """;

  private static Way way(String expression) {
    return Way.channel(expression, "new HashSet<>(arrays());", expression).with(MEMBERS);
  }

  @Override
  List<Way> ways() {
    Stream<Way> plain =
        Stream.of(
                "filled(new HashMap<>(), arrays())",
                "filled(new HashMap<>(), colliding())",
                "filled(new Own(), arrays())",
                "calls(filled(new LinkedHashSet<>(), colliding()))",
                "filled(new Hashtable<>(), arrays())",
                "filled(new IdentityHashMap<>(), colliding())",
                "filled(new java.util.concurrent.ConcurrentHashMap<>(), arrays())",
                "calls(filled(java.util.concurrent.ConcurrentHashMap.newKeySet(), colliding()))",
                "order(Set.of(arrays().toArray()))",
                "order(Map.ofEntries(arrays().stream().map(key -> Map.entry(key, 1)).toArray(Map.Entry[]::new)).keySet())",
                "order(arrays().stream().collect(Collectors.toUnmodifiableSet()))",
                "order(arrays().stream().collect(Collectors.toMap(key -> key, key -> 1)).keySet())",
                "order(arrays().stream().collect(Collectors.groupingBy(key -> key)).keySet())",
                "filled((Set) ZoneId.getAvailableZoneIds(), arrays())",
                "tried(() -> java.time.format.DateTimeFormatter.ISO_DATE.withResolverFields(sorted().keySet()))",
                "tried(() -> new java.time.format.DateTimeFormatterBuilder().appendText(java.time.temporal.ChronoField.YEAR, sorted()))",
                "probed()")
            .map(TableOrderTest::way);
    return Stream.concat(
            plain,
            Stream.of(
                way("order(new HashSet<>(arrays()))").through("<init>java.util.HashSet"),
                way("order(Set.copyOf(arrays()))").through("copyOf"),
                way("order(arrays().stream().collect(Collectors.toSet()))").through("toSet"),
                way("calls(colliding().stream().distinct().toList())").through("distinct")))
        .toList();
  }
}
