package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class TryWithResourcesTest extends Feature {
  @Test
  void resourcesCloseInOrderAndTheirFailuresAreSuppressed() throws Exception {
    assertUnchanged(
        """
        record Resource(String name) implements AutoCloseable { public void close() { say("close " + name); throw new IllegalStateException(name); } }
        static int overridden() { try { throw new Error(); } finally { return 7; } }
        """,
        """
        try (Resource a = new Resource("a"); Resource b = new Resource("b"); Resource none = null) {
          throw new java.io.IOException("body");
        } catch (java.io.IOException | ArithmeticException e) {
          say(e, e.getSuppressed());
        } finally {
          say(overridden());
        }
        try (var lines = new java.io.BufferedReader(new java.io.StringReader("x\\ny"))) { say(lines.lines().toList()); }
        """);
  }
}
