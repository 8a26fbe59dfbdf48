package io.defcon.isolation.internal.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.UnitContext;
import io.defcon.isolation.internal.verify.ClassPool;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What the rewriting concludes from a method's code, where that lets the runtime do less. */
class ShortCutTest {
  private final ClassNode type = new ClassNode();
  private ClassPool pool;

  /** Each method that gives a handler is one case. */
  @SuppressWarnings("unused")
  static class Sample {
    private String name;
    private Object kept;
    private UnitContext context;

    EventHandler ignores() {
      return event -> {};
    }

    EventHandler reads(long before) {
      return event -> kept = before + event.getLong("a") + event.get(name, String.class);
    }

    EventHandler passesToAReader() {
      return event -> read(1.0, event, name);
    }

    EventHandler refersToAReader() {
      return this::read;
    }

    EventHandler stores() {
      return event -> kept = event;
    }

    EventHandler storesACopyOfTheVariable() {
      return event -> {
        Event other = event;
        kept = other;
      };
    }

    EventHandler storesOneOfTwo(Event other) {
      return event -> kept = name == null ? event : other;
    }

    EventHandler captures() {
      return event -> kept = (Runnable) () -> event.has("a");
    }

    EventHandler writes() {
      return event -> event.addPart("a", 1);
    }

    EventHandler passesToAKeeper() {
      return event -> read(1.0, null, event);
    }

    EventHandler passesToWhatMayBeOverridden() {
      return event -> open(event);
    }

    EventHandler passesOn() {
      return event -> context.release(event);
    }

    EventHandler refersToTheJdk(List<Object> list) {
      return list::add;
    }

    private void read(Event event) {
      read(0, event, null);
    }

    private void read(double first, Event event, Object last) {
      kept = event != null && event.has("a") ? last : null;
    }

    void open(Event event) {}

    void callsTheRuntime() {
      context.publish(context.createEvent().addPart("a", Math.abs(1.0)));
    }

    void callsWhatMayBeOverridden() {
      open(null);
    }

    void callsTheJdk() {
      kept = name.trim();
    }

    void callsAHandler(EventHandler handler) throws Exception {
      handler.onEvent(null);
    }

    private int recurses(int n) {
      return n == 0 ? 0 : recurses(n - 1);
    }

    void callsACaller() {
      read(null);
    }

    void callsALeaf() {
      read(0, null, null);
    }
  }

  @BeforeEach
  void read() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("ShortCutTest$Sample.class")) {
      new ClassReader(in).accept(type, 0);
    }
    pool = new ClassPool(Map.of(type.name, type), Map.of());
  }

  private List<String> methodsThat(Predicate<MethodNode> test) {
    return type.methods.stream().filter(test).map(method -> method.name).toList();
  }

  @Test
  void onlyAHandlerThatCannotKeepItsEventIsMarked() {
    new ReadingHandlers(pool).mark(type);
    assertThat(
            methodsThat(
                method ->
                    Stream.of(method.instructions.toArray())
                        .anyMatch(
                            step ->
                                step instanceof InvokeDynamicInsnNode site
                                    && site.bsm.getName().equals("altMetafactory"))))
        .containsExactly("ignores", "reads", "passesToAReader", "refersToAReader");
  }

  @Test
  void everyMethodThatCanBeInARecursionCountsItsFrame() {
    assertThat(methodsThat(method -> CallDepth.isCounted(method, pool)))
        .contains(
            "callsWhatMayBeOverridden", "callsTheJdk", "callsAHandler", "recurses", "callsACaller")
        .doesNotContain("callsTheRuntime", "callsALeaf", "open");
  }
}
