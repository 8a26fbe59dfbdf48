package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

class CollectionsTest extends Feature {
  @Test
  void theCollectionsOfJavaUtilWork() throws Exception {
    assertUnchanged(
        "",
        """
        List<Integer> numbers = new ArrayList<>(List.of(5, 3, 8, 1));
        numbers.sort(Comparator.reverseOrder());
        numbers.removeIf(n -> n == 3);
        for (Collection<Integer> all : List.of(new LinkedList<>(numbers), new ArrayDeque<>(numbers), new PriorityQueue<>(numbers), new HashSet<>(numbers),
            new TreeSet<>(numbers).headSet(8), new LinkedHashSet<>(numbers), new Vector<>(numbers), new java.util.concurrent.CopyOnWriteArrayList<>(numbers),
            new java.util.concurrent.ConcurrentLinkedQueue<>(numbers), Collections.unmodifiableList(numbers.subList(1, 3)), Collections.nCopies(2, 0))) {
          say(all, all.contains(5), all.toArray(new Integer[0]), all.toArray(Integer[]::new));
        }
        for (Map<String, Integer> map : List.<Map<String, Integer>>of(new HashMap<>(), new TreeMap<>(String.CASE_INSENSITIVE_ORDER), new LinkedHashMap<>(16, 1, true),
            new Hashtable<>(), new java.util.concurrent.ConcurrentHashMap<>())) {
          for (String word : "b a B a".split(" ")) map.merge(word, 1, Integer::sum);
          map.replaceAll((key, n) -> n * 2);
          say(map, map.computeIfAbsent("z", String::length), map.entrySet().iterator().next());
        }
        int[] array = {3, 1, 2};
        Arrays.sort(array);
        BitSet bits = new BitSet();
        bits.set(3, 6);
        say(Arrays.binarySearch(array, 2), Arrays.copyOf(array, 4), bits, new StringJoiner(",").add("a"), Collections.max(numbers), tried(() -> List.of(1).add(2)));
        """);
  }

  @Test
  void collectionsCanBeExtended() throws Exception {
    assertUnchanged(
        """
        static class Recent extends LinkedHashMap<String, Integer> { protected boolean removeEldestEntry(Map.Entry<String, Integer> e) { return size() > 1; } }
        static class Evens extends AbstractList<Integer> { public Integer get(int i) { return 2 * i; } public int size() { return 3; } }
        """,
        """
        Recent recent = new Recent();
        recent.put("a", 1);
        recent.put("b", 2);
        say(recent, new Evens(), new Evens().hashCode(), new Evens().stream().toList(), new ArrayList<String>() {{ add("x"); }});
        """);
  }

  @Test
  @EnabledForJreRange(minVersion = 21)
  void sequencedCollectionsWork() throws Exception {
    assertUnchanged(
        "",
        """
        say(List.of(1, 2).reversed(), new ArrayList<>(List.of(1, 2)).getLast(), new LinkedHashMap<>(Map.of(1, 2)).firstEntry());
        """);
  }
}
