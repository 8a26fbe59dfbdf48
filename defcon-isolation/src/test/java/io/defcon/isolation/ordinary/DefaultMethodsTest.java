package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class DefaultMethodsTest extends Feature {
  @Test
  void defaultStaticAndPrivateInterfaceMethodsWork() throws Exception {
    assertUnchanged(
        """
        interface Left { List<String> LOG = new ArrayList<>(); default String name() { return hidden(); } private String hidden() { LOG.add("l"); return "left"; } static int one() { return 1; } }
        interface Right { default String name() { return "right"; } default Supplier<Integer> length() { return name()::length; } }
        static class Both implements Left, Right, Iterable<Integer> {
          public String name() { return Left.super.name() + Right.super.name(); }
          public Iterator<Integer> iterator() { return List.of(1, 2).iterator(); }
        }
        """,
        """
        Both both = new Both();
        say(both.name(), both.length().get(), Left.one(), Left.LOG);
        both.forEach(Main::say);
        """);
  }
}
