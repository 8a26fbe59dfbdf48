package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class LambdasTest extends Feature {
  @Test
  void lambdasAndAllFourKindsOfMethodReferenceWork() throws Exception {
    assertUnchanged(
        """
        int base = 5;
        static int twice(int n) { return 2 * n; }
        static class Parent { String name() { return "parent"; } }
        static class Child extends Parent { Supplier<String> viaSuper() { return super::name; } }
        """,
        """
        int captured = 3;
        IntBinaryOperator lambda = (a, b) -> a * b + captured + base;
        IntUnaryOperator own = Main::twice;
        Function<String, Integer> statik = Integer::parseInt;
        Supplier<String> bound = "abc"::toUpperCase;
        BiFunction<String, Integer, Character> unbound = String::charAt;
        Function<Collection<Integer>, List<Integer>> constructor = ArrayList::new;
        IntFunction<long[]> array = long[]::new;
        Function<int[], int[]> copy = int[]::clone;
        BiFunction<String, String, String> varargs = String::format;
        Runnable marked = (Runnable & java.io.Serializable) () -> say("marked");
        marked.run();
        say(lambda.applyAsInt(2, 4), own.applyAsInt(4), statik.andThen(n -> n + 1).apply("7"), bound.get(), unbound.apply("xyz", 1));
        say(constructor.apply(Set.of(1)), array.apply(2), copy.apply(new int[1]), varargs.apply("<%s>", "v"), new Child().viaSuper().get());
        ToIntFunction<Object> served = Object::hashCode;
        Function<String, String[]> guarded = "a, b"::split;
        say(served.applyAsInt("text"), guarded.apply(",\\\\s*"));
        """);
  }
}
