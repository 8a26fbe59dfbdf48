package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

class StreamsTest extends Feature {
  @Test
  void sequentialStreamsAndCollectorsWork() throws Exception {
    assertUnchanged(
        "",
        """
        List<String> words = List.of("bb", "a", "cc", "a");
        say(words.stream().sorted(Comparator.comparing(String::length).reversed()).collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.joining("+"))));
        say(words.stream().distinct().flatMap(word -> word.chars().boxed()).skip(1).limit(3).toList(), words.stream().collect(Collectors.toMap(w -> w, w -> 1, Integer::sum)));
        say(words.stream().collect(Collectors.partitioningBy(w -> w.length() > 1, Collectors.teeing(Collectors.counting(), Collectors.toSet(), List::of))));
        say(IntStream.rangeClosed(1, 5).mapToDouble(Math::sqrt).summaryStatistics(), LongStream.range(0, 3_000_000).sum(), IntStream.range(0, 2_000_000).count());
        say(Stream.iterate(1, n -> n * 2).takeWhile(n -> n < 9).reduce(0, Integer::sum), Stream.concat(Stream.of(1), Stream.generate(() -> 2).limit(2)).toArray());
        say(StreamSupport.stream(words.spliterator(), false).findFirst(), Stream.of(1, 2).collect(Collector.of(StringBuilder::new, StringBuilder::append, StringBuilder::append)));
        """);
  }

  @Test
  @EnabledForJreRange(minVersion = 25)
  void gatherersWork() throws Exception {
    assertUnchanged(
        "",
        """
        say(Stream.of(1, 2, 3).gather(Gatherers.windowSliding(2)).toList());
        """);
  }
}
