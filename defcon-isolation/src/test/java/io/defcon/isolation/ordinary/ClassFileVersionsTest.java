package io.defcon.isolation.ordinary;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ClassFileVersionsTest extends Feature {
  /** Up to the running JDK's. */
  static IntStream releases() {
    return IntStream.rangeClosed(8, Runtime.version().feature());
  }

  /** Each of these is compiled differently by some release. */
  @ParameterizedTest
  @MethodSource("releases")
  void whatJavacWritesForEachReleaseWorks(int release) throws Exception {
    assertUnchanged(
        """
        private static int n = 4;
        interface Named { List<String> ALL = Arrays.asList("a"); default int size() { return ALL.size(); } }
        enum Side { BUY { int sign() { return 1; } }, SELL; int sign() { return -1; } }
        class Inner implements Named, AutoCloseable { private Inner() {} private int get() { return n++; } public void close() { say("closed"); } }
        """,
        """
        try (Inner inner = new Inner()) {
          Supplier<String> text = () -> "n=" + inner.get() + n + Named.ALL + inner.size();
          Supplier<Integer> bound = inner::hashCode;
          switch (Side.valueOf("BUY")) { case BUY: say(text.get(), Side.BUY.sign(), bound.get() == inner.hashCode()); }
        }
        """,
        "--release",
        String.valueOf(release));
  }
}
