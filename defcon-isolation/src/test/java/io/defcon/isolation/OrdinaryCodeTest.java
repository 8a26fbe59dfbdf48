package io.defcon.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ordinary code gives the same result inside the sandbox as outside. */
class OrdinaryCodeTest extends SandboxTest {
  private static final String MEMBERS =
      """
      sealed interface Shape permits Square, Dot { default String name() { return getClass().getSimpleName(); } }
      record Square(double side, String note) implements Shape {}
      record Dot() implements Shape {}
      enum Colour { RED, GREEN }
      static class Resource implements AutoCloseable { public void close() { throw new IllegalStateException("closing"); } }
      static class Recent extends LinkedHashMap<String, Integer> { protected boolean removeEldestEntry(Map.Entry<String, Integer> e) { return size() > 1; } }
      static class Evens extends AbstractList<Integer> { public Integer get(int i) { return 2 * i; } public int size() { return 3; } }
      class Inner implements Comparable<Inner> { public int compareTo(Inner other) { return 0; } }
      """;

  private void assertSame(Path jar) throws Exception {
    assertThat(inside(jar, 1)).isNotEmpty().isEqualTo(outside(jar, 1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "out = LocalDate.of(2013, 10, 8).with(java.time.temporal.TemporalAdjusters.lastDayOfMonth()) + \"\" + java.nio.ByteBuffer.allocate(8).putLong(5).flip().getLong() + IntStream.of(1).iterator().nextInt();",
        "out = switch (Privilege.ADD) { case ADD -> 1; default -> 2; };",
        "Shape s = new Square(2, \"n\"); out = s + s.name() + s.equals(new Dot()) + s.hashCode() + (s instanceof Square q ? q.side() : 0);",
        "Map<Colour, Integer> m = new EnumMap<>(Colour.class); m.put(Colour.valueOf(\"GREEN\"), 1); out = m + \"\" + EnumSet.allOf(Colour.class);",
        "switch (Colour.GREEN) { case RED: out = 1; break; default: out = switch (\"b\") { case \"a\" -> 2; default -> 3; }; }",
        "try (Resource r = new Resource()) { throw new java.io.IOException(\"body\"); } catch (java.io.IOException e) { out = e + \"\" + e.getSuppressed()[0]; }",
        "Recent r = new Recent(); r.put(\"a\", 1); r.put(\"b\", 2); out = r + \"\" + new Evens() + new Inner().compareTo(null);",
        "out = Stream.of(\"bb\", \"a\", \"cc\").sorted(Comparator.comparing(String::length).reversed()).collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.joining(\"+\")));",
        "out = IntStream.rangeClosed(1, 5).mapToDouble(Math::sqrt).summaryStatistics().getAverage() + \"\" + Optional.of(1).map(x -> x + 1).orElseThrow();",
        "var book = new TreeMap<BigDecimal, Deque<Long>>(); book.computeIfAbsent(new BigDecimal(\"13.80\").divide(BigDecimal.TEN, 2, RoundingMode.HALF_UP), p -> new ArrayDeque<>()).add(1L); out = book.firstEntry();",
        "out = String.format(Locale.ROOT, \"%5.2f %s\", 1.234, new StringBuilder(\"ab\").reverse().append(1).length()) + \"a,b\".split(\",\")[1].toUpperCase();",
        "out = Instant.EPOCH.atZone(ZoneId.of(\"America/New_York\")).plusDays(1).format(java.time.format.DateTimeFormatter.ISO_DATE_TIME);",
        "var m = java.util.regex.Pattern.compile(\"(\\\\d+)\").matcher(\"a12\"); out = m.find() + m.group(1) + new Random(7).nextInt(1, 99) + Base64.getEncoder().encodeToString(\"x\".getBytes(java.nio.charset.StandardCharsets.UTF_8));",
        "int[][] grid = new int[2][2]; grid[1] = grid[0].clone(); assert grid.length == 2; var sorted = new PriorityQueue<>(new HashSet<>(List.of(3, 1))); out = Arrays.deepToString(grid) + sorted.poll();",
        "var list = new FreezableList<Long>(); list.add(1L); Event e = c.createEvent().addPart(\"p\", list); out = e + \"\" + list.stream().count() + Filter.parse(\"a > 1\");"
      })
  void languageAndLibraryFeaturesWork(String code) throws Exception {
    assertSame(jar(MEMBERS, "Object out; " + code + " c.log(out.toString());"));
  }

  @Test
  void classFilesForJava8Work() throws Exception {
    assertSame(
        Jars.pack(
            folder,
            Jars.compile(
                folder,
                Jars.unit(
                    "private static int n = 4; interface Named { List<String> ALL = Arrays.asList(\"a\"); } class Inner { int get() { return n++; } }",
                    "Supplier<String> text = () -> \"n=\" + new Inner().get() + n + Named.ALL; c.log(text.get());"),
                "--release",
                "8")));
  }

  @Test
  @org.junit.jupiter.api.condition.EnabledForJreRange(minVersion = 21)
  void patternSwitchesAndSequencedCollectionsWork() throws Exception {
    assertSame(
        jar(
            MEMBERS,
            """
        for (Object o : List.of(new Square(1, "n"), Colour.RED, "s").reversed()) {
          c.log(switch (o) { case Square(double side, String note) -> note + side; case Colour.RED -> "red"; default -> "other"; });
        }
        c.log(new ArrayList<>(List.of(1, 2)).getLast() + "");"""));
  }
}
