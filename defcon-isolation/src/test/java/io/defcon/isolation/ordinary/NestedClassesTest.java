package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class NestedClassesTest extends Feature {
  @Test
  void nestedClassesReachEachOthersPrivateMembers() throws Exception {
    assertUnchanged(
        """
        private static int total; private int own = 2;
        class Inner { private int next() { return total += own; } class Deeper { int get() { return next() + Main.this.own; } } }
        static class Sized implements Cloneable { private int[] n = {1}; public Sized clone() { try { return (Sized) super.clone(); } catch (CloneNotSupportedException e) { throw new AssertionError(e); } } }
        """,
        """
        int captured = 4;
        class Local { int get() { return captured + total; } }
        Object anonymous = new Object() { public String toString() { return "anonymous " + own; } };
        say(new Inner().new Deeper().get(), new Local().get(), anonymous, new Sized().clone().n, Inner.class.getSimpleName());
        Sized sized = new Sized();
        say(sized.hashCode() == sized.clone().hashCode(), Inner.class.getCanonicalName(), anonymous.getClass().isAnonymousClass());
        """);
  }

  @Test
  void objectsWithoutTheirOwnHashCodeKeepTheirIdentity() throws Exception {
    assertUnchanged(
        """
        static class Plain {} static class Sub extends Plain { public int hashCode() { return super.hashCode(); } }
        """,
        """
        for (Object key : List.of(new Plain(), new Sub(), new Object(), new int[0], (Runnable) () -> {})) {
          Set<Object> set = new HashSet<>(Set.of(key));
          say(set.contains(key), key.hashCode() == key.hashCode(), key.hashCode() == System.identityHashCode(key), Objects.hashCode(key) == key.hashCode());
        }
        """);
  }
}
