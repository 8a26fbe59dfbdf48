package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class AssertionsTest extends Feature {
  @Test
  void assertFollowsTheJvmsSetting() throws Exception {
    assertUnchanged(
        """
        enum Checked { ONE; void check() { assert ordinal() > 0 : "in an enum"; } }
        interface Checking { default void check() { assert false : "in an interface"; } }
        """,
        """
        for (Runnable check : List.<Runnable>of(() -> { assert c == null : "in a class"; }, Checked.ONE::check, new Checking() {}::check)) {
          try { check.run(); say("off"); } catch (AssertionError e) { say(e.getMessage()); }
        }
        """);
  }
}
