package io.defcon.isolation.ordinary;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.isolation.testing.SandboxTest;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The sandbox goes through the JDK's containers itself, to keep identity hashes out. */
class PrintingAndHashingTest extends SandboxTest {
  @Test
  void ordinaryResultsAreTheSameInsideAndOutside() throws Exception {
    Path jar =
        jar(
            "static class Own<T> extends ArrayList<T> { Own(T only) { add(only); } }",
            """
            Object bare = new int[0];
            c.log("" + new HashSet<>(Set.of(List.of(bare))).contains(new Own<>(bare)));
            c.log("" + (List.of(bare).hashCode() == new Own<>(bare).hashCode()));
            c.log("" + new AssertionError(new IllegalStateException("x")).getCause());
            c.log(new IllegalStateException("Duplicate key bob@abc.de, ACME@100").getMessage());
            c.log(String.format("%tY", java.time.format.DateTimeFormatter.ISO_DATE.parse("2001-02-03")));
            Map<Object, Object> same = new IdentityHashMap<>(Map.of("k", "v"));
            c.log("" + (same.hashCode() == same.entrySet().hashCode()));
            Queue<String> queue = Collections.checkedQueue(new ArrayDeque<>(), String.class);
            int before = queue.hashCode();
            queue.add("a");
            c.log(queue + " " + (before == queue.hashCode()));
            List<Object> all = new ArrayList<>(List.of(1L, Optional.of(2.5), Map.entry('k', Set.of("v")), new TreeMap<>(Map.of(1, 2))));
            c.log(all.hashCode() + " " + Objects.hash(all, null) + Arrays.deepToString(new Object[] {all, new int[] {1}}));
            all.add(all);
            c.log(all + " " + new AtomicReference<>() + Optional.empty());""");

    assertThat(inside(jar, 1)).hasSize(9).isEqualTo(outside(jar, 1));
  }
}
