package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class SynchronizedTest extends Feature {
  @Test
  void ownObjectsAndClassesCanBeLocked() throws Exception {
    assertUnchanged(
        """
        static final Object LOCK = new Object(); static int n;
        static synchronized int next() { return ++n; }
        synchronized int again() { synchronized (this) { return next(); } }
        """,
        """
        synchronized (LOCK) { synchronized (Main.class) { say(again()); } }
        List<Integer> list = Collections.synchronizedList(new ArrayList<>(List.of(1)));
        synchronized (list) { say(list); }
        say(tried(() -> { synchronized (LOCK) { throw new IllegalStateException("inside"); } }), next());
        """);
  }
}
