package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class LazyHoldersTest extends Feature {
  @Test
  void aHolderIsInitialisedOnFirstUseAndOnce() throws Exception {
    assertUnchanged(
        """
        static class Holder { static final int CONSTANT = 4; static final List<String> ONE = new ArrayList<>(); static { say("initialising"); } }
        static volatile String checked;
        static String twiceChecked() { if (checked == null) { synchronized (Main.class) { if (checked == null) checked = "made"; } } return checked; }
        """,
        """
        say(Holder.CONSTANT, Holder.class, new Holder[1].length);
        Holder.ONE.add("a");
        say(Holder.ONE, twiceChecked() == twiceChecked());
        """);
  }

  @Test
  void aThreadLocalKeepsItsValue() throws Exception {
    assertUnchanged(
        """
        static final ThreadLocal<List<Integer>> SCRATCH = ThreadLocal.withInitial(ArrayList::new);
        static final ThreadLocal<String> NAME = new InheritableThreadLocal<>() { protected String initialValue() { return "first"; } };
        """,
        """
        SCRATCH.get().add(1);
        say(SCRATCH.get(), NAME.get());
        NAME.set(null);
        SCRATCH.remove();
        say(SCRATCH.get(), NAME.get(), new ThreadLocal<>().get());
        """);
  }
}
