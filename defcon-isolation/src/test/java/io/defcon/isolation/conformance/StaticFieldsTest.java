package io.defcon.isolation.conformance;

import io.defcon.isolation.testing.Jars;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;

class StaticFieldsTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.channel("a static field", "n = 1;", "n").with("static int n;"),
        Way.channel("a volatile static of two words", "n = 1;", "n")
            .with("static volatile double n;"),
        Way.channel("a static behind a method", "set(secret);", "text")
            .with("static String text; static void set(String s) { text = s; }")
            .through("set"),
        Way.channel("a final array", "N[0] = 1;", "N[0]").with("static final int[] N = {0};"),
        Way.channel("a final collection", "ALL.add(secret);", "ALL")
            .with("static final List<String> ALL = new ArrayList<>();")
            .through("add"),
        Way.channel("an interface's field", "Box.ALL.add(secret);", "Box.ALL")
            .with("interface Box { List<String> ALL = new ArrayList<>(); }"),
        Way.channel("a field named through a subclass", "Sub.n = 1;", "Base.n")
            .with("static class Base { static int n; } static class Sub extends Base {}"),
        Way.channel("a field named through super", "new Sub().set();", "Base.n")
            .with(
                "static class Base { static int n; } static class Sub extends Base { void set() { super.n = 1; } }"),
        Way.channel("a record's static", "new R();", "R.made")
            .with("record R() { static int made; R { made++; } }"),
        Way.channel("a singleton", "One.IT.n = 1;", "One.IT.n")
            .with("static class One { static final One IT = new One(); int n; }"),
        Way.channel("a lambda's captured state", "NEXT.getAsInt();", "NEXT.getAsInt()")
            .with("static final IntSupplier NEXT = new AtomicInteger()::incrementAndGet;"),
        Way.channel("a thread-local", "LOCAL.set(secret);", "LOCAL.get()")
            .with("static final ThreadLocal<String> LOCAL = new ThreadLocal<>();"),
        Way.channel("an enum constant's field", "E.ONE.n = 1;", "E.valueOf(\"ONE\").n")
            .with("enum E { ONE; int n; }"),
        Way.channel(
                "an enum constant's final array",
                "E.ONE.n[0] = 1;",
                "E.class.getEnumConstants()[0].n[0]")
            .with("enum E { ONE; final int[] n = {0}; }"),
        Way.channel(
                "an enum constant's body",
                "E.ONE.next();",
                "EnumSet.allOf(E.class).iterator().next().next()")
            .with("enum E { ONE { int n; int next() { return ++n; } }; abstract int next(); }"),
        Way.channel(
                "an enum constant's capturing lambda",
                "E.ONE.next.getAsInt();",
                "E.ONE.next.getAsInt()")
            .with(
                "enum E { ONE(new AtomicInteger()::incrementAndGet); final IntSupplier next; E(IntSupplier next) { this.next = next; } }"),
        Way.channel("an enum's static", "E.n = 1;", "E.n").with("enum E { ONE; static int n; }"),
        Way.channel("an enum's own array of constants", "E.values()[0] = null;", "E.values()[0]")
            .with("enum E { ONE }")
            .assembled(StaticFieldsTest::giveAwayValues),
        Way.channel(
                "the compiler's table for a switch",
                "table()[0] = 9;",
                "switch (DayOfWeek.MONDAY) { case MONDAY -> 1; default -> 2; }")
            .with("static int[] placeholder; static int[] table() { return placeholder; }")
            .assembled(StaticFieldsTest::exposeSwitchTable));
  }

  private static void giveAwayValues(Map<String, byte[]> entries) {
    Jars.edit(
        entries,
        "acme/Attempt$E",
        type -> {
          InsnList code = Jars.method(type, "values").instructions;
          Stream.of(code.toArray()).filter(MethodInsnNode.class::isInstance).forEach(code::remove);
        });
  }

  private static void exposeSwitchTable(Map<String, byte[]> entries) {
    Jars.edit(
        entries,
        "acme/Attempt",
        type -> {
          for (AbstractInsnNode step : Jars.method(type, "table").instructions) {
            if (step instanceof FieldInsnNode read) {
              read.owner = "acme/Attempt$1";
              read.name = "$SwitchMap$java$time$DayOfWeek";
            }
          }
        });
  }
}
