package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class SealedTypesTest extends Feature {
  @Test
  void aSealedHierarchyIsTestedAndCast() throws Exception {
    assertUnchanged(
        """
        sealed interface Shape permits Square, Round {}
        record Square(int side) implements Shape {}
        static sealed class Round implements Shape permits Dot, Open {}
        static final class Dot extends Round {}
        static non-sealed class Open extends Round {}
        """,
        """
        for (Shape shape : List.of(new Square(2), new Dot(), new Open() {})) {
          say(shape instanceof Square square ? square.side() : shape.getClass().getName());
        }
        """);
  }
}
