package io.defcon.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.isolation.testing.Jars;
import io.defcon.isolation.testing.SandboxTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;

class StaticsTest extends SandboxTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "static int n; | ++n",
        "static long n; static double d; | (int) (d = ++n)",
        "static final int[] N = {0}; | ++N[0]",
        "interface Box { List<Object> ALL = new ArrayList<>(); } | Box.ALL.add(c) ? Box.ALL.size() : 0",
        "static class Base { static int n; } static class Sub extends Base {} | ++Sub.n",
        "static class Lazy { static final Lazy ONE = new Lazy(); int n; } | ++Lazy.ONE.n",
        "static final IntSupplier NEXT = new java.util.concurrent.atomic.AtomicInteger()::incrementAndGet; | NEXT.getAsInt()",
        "enum E { ONE; int n; } | ++E.ONE.n",
        "enum E { ONE; static int n; } | ++E.n",
        "enum E { ONE; final int[] n = {0}; } | ++E.valueOf(\"ONE\").n[0]",
        "enum E { ONE { int n; int next() { return ++n; } }; abstract int next(); } | EnumSet.allOf(E.class).iterator().next().next()"
      })
  void instancesShareStaticsOutsideTheSandboxAndNotInside(String members, String count)
      throws Exception {
    Path jar = jar(members, "c.log(\"\" + (" + count + "));");
    assertThat(outside(jar, 2)).containsExactly("1", "2");
    assertThat(inside(jar, 2)).containsExactly("1", "1");
  }

  @Test
  void childrenAndManagedInstancesHaveTheirOwnStaticsAndKeepThemBetweenCallbacks()
      throws IOException {
    Path jar =
        jar(
            """
        static int n;
        public static class Kid implements ManagedUnit {
          UnitContext c;
          public void start(UnitContext context) { c = context; c.log("kid " + ++n); }
          public void onEvent(Event e) { c.log("kid " + ++n); }
        }
        public static class Puller implements PullUnit {
          public void run(PullContext c) { c.log("puller " + ++n); }
        }""",
            """
        n = 10;
        c.instantiateUnit(UnitSpec.of(Kid.class));
        c.instantiateUnit(UnitSpec.of(Puller.class));
        c.subscribeManaged(Filter.any(), UnitSpec.of(Kid.class));
        c.subscribe(Filter.any(), e -> c.log("parent " + ++n));
        c.publish(c.createEvent().addPart("p", 1));""");
    assertThat(inside(jar, 1)).containsExactly("kid 1", "puller 1", "kid 1", "kid 2", "parent 11");
  }

  @Test
  void instancesOnSeveralWorkersDoNotMeet() throws IOException {
    Class<? extends Unit> type =
        Sandbox.create()
            .load(
                jar(
                    "static int n;",
                    "c.subscribe(Filter.exists(\"p\"), e -> { if (++n == 1000) c.publish(c.createEvent().addPart(\"last\", e.getLong(\"p\"))); });"))
            .unitClass("acme.Main");
    List<Long> last = new CopyOnWriteArrayList<>();
    try (Defcon defcon = Defcon.builder().workers(2).build()) {
      Port port = defcon.openPort("port", Label.PUBLIC);
      port.subscribe(Filter.exists("last"), e -> last.add(e.getLong("last")));
      IntStream.range(0, 4).forEach(i -> defcon.deploy("unit", UnitSpec.of(type)));
      IntStream.rangeClosed(1, 1_000)
          .forEach(i -> port.publish(port.createEvent().addPart("p", i)));
    }
    assertThat(last).containsExactly(1_000L, 1_000L, 1_000L, 1_000L);
  }

  @Test
  void initialisersRunForEachInstanceWhenAndAsTheJvmWouldRunThem() throws Exception {
    Path jar =
        jar(
            """
        static UnitContext out;
        static int say(String s) { out.log(s); return 1; }
        interface Plain { int X = say("plain"); }
        interface Root { int X = say("root"); default void r() {} }
            interface Rich extends Root { int X = say("rich"); default void f() {} }
            interface ByLambda { int X = say("by lambda"); void run(); default void f() {} }
            interface ByEnum { int X = say("by enum"); default void f() {} }
            enum Kind implements ByEnum { ONE }
        static class Base { static int b = say("base"); }
        static class Sub extends Base implements Plain, Rich { static { say("sub"); } Sub(int x) {} }
        static class ByCall { static { say("by call"); } static void f() {} }
        static class ByReference { static { say("by reference"); } }
        static class A { static int a = B.b + 1; }
        static class B { static int b = A.a + 1; }
        static class Broken { static int x = 1 / (say("broken") - 1); }""",
            """
        out = c;
        say("begin");
        new Sub(say("argument"));
        ByCall.f();
            ByLambda lambda = () -> {};
            say(Kind.ONE.name());
        Supplier<Object> make = ByReference::new;
        say("made");
        make.get();
        say(A.a + " " + B.b);
        for (int i = 0; i < 2; i++) {
          try { say("" + Broken.x); } catch (LinkageError e) { say(e.getClass().getName()); }
        }""");
    List<String> once = outside(jar, 1);
    assertThat(once)
        .contains("java.lang.ExceptionInInitializerError", "java.lang.NoClassDefFoundError");
    assertThat(inside(jar, 2)).isEqualTo(Stream.concat(once.stream(), once.stream()).toList());
  }

  @Test
  void aFinalFieldThatOldBytecodeRewritesIsNotShared() throws Exception {
    for (String holder :
        List.of(
            "static class E { static int n; static int next() { return ++n; } }",
            "enum E { ONE; int n; static int next() { return ++ONE.n; } }")) {
      Map<String, byte[]> entries =
          Jars.compile(
              folder, Jars.unit(holder, "c.log(String.valueOf(E.next()));"), "--release", "8");
      Jars.edit(
          entries,
          "acme/Main$E",
          type -> type.fields.forEach(field -> field.access |= Opcodes.ACC_FINAL));
      Path jar = Jars.pack(folder, entries);
      assertThat(outside(jar, 2)).containsExactly("1", "2");
      assertThat(inside(jar, 2)).containsExactly("1", "1");
    }
  }

  @Test
  void anEnumWhoseValuesMethodGivesAwayItsArrayIsNotShared() throws Exception {
    Map<String, byte[]> entries =
        Jars.compile(
            folder,
            Jars.unit("enum E { ONE }", "c.log(\"\" + E.values()[0]); E.values()[0] = null;"));
    Jars.edit(
        entries,
        "acme/Main$E",
        type -> {
          InsnList code = Jars.method(type, "values").instructions;
          Stream.of(code.toArray())
              .filter(step -> step instanceof MethodInsnNode)
              .forEach(code::remove);
        });
    Path jar = Jars.pack(folder, entries);
    assertThat(outside(jar, 2)).containsExactly("ONE", "null");
    assertThat(inside(jar, 2)).containsExactly("ONE", "ONE");
  }

  @Test
  void aJarWithPlainEnumsIsLoadedOnce() throws IOException {
    Path jar =
        jar(
            "enum E { A(1, \"a\") { int f() { return 2; } }, B(2L, \"b\"); final long n; final String s; E(long n, String s) { this.n = n; this.s = s; } int f() { return 1; } }",
            "c.log(\"\" + E.A.hashCode());");
    assertThat(Set.copyOf(inside(jar, 2))).hasSize(1);
  }

  @Test
  void unitCodeDoesNotRunOutsideAnInstance() throws Exception {
    Class<? extends Unit> type =
        Sandbox.create().load(jar("static int n = 1;", "")).unitClass("acme.Main");
    assertThatThrownBy(() -> type.getConstructor().newInstance())
        .hasRootCauseInstanceOf(IllegalStateException.class);
  }
}
