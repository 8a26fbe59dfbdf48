package io.defcon.isolation.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.isolation.testing.Jars;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** No number that the JDK works out for a unit shows the JVM's identity hashes. */
class IdentityHashesTest extends Conformance {
  private static final String MEMBERS =
      """
      static Object bare() { return new int[0]; }
      record Pair(Object first, Object second) {}
      interface Named { String toString(); }
      static class Inherits extends ArrayList<Object> implements Named { Inherits() { add(bare()); } }
      static class Calls extends AbstractList<Object> {
        final Object only = bare();
        public Object get(int i) { return only; }
        public int size() { return 1; }
        public String toString() { return super.toString() + super.hashCode(); }
      }
      static Object printed(Object shown) {
        java.io.StringWriter text = new java.io.StringWriter();
        new java.io.PrintWriter(text, true).println(shown);
        return text;
      }
      static class Joined extends ArrayList<Object> implements CharSequence {
        Joined() { add(bare()); }
        public int length() { return 0; }
        public char charAt(int i) { return 0; }
        public CharSequence subSequence(int from, int to) { return this; }
      }
      static class Happened extends EventObject {
        Happened() { super(bare()); }
        public String toString() { return super.toString(); }
      }
      enum Stateful { ONE; int uses; int raw() { return super.hashCode(); } }
      interface StringBag { int size(); String toString(); }
      static class Wraps extends Exception implements CharSequence {
        Wraps(Throwable cause) { super(cause); }
        public int length() { return 0; }
        public char charAt(int i) { return 0; }
        public CharSequence subSequence(int from, int to) { return this; }
      }
      static Object clash() {
        try { return Stream.of(1, 1).collect(Collectors.toMap(n -> n, n -> bare())); }
        catch (IllegalStateException e) { return new RuntimeException(e).getMessage(); }
      }
      """;

  private static Way way(String expression) {
    return Way.channel(expression, "List.of(bare()).hashCode();", expression).with(MEMBERS);
  }

  private static void callObjectsToString(Map<String, byte[]> entries) {
    Jars.edit(
        entries,
        "acme/Attempt$Skips",
        type ->
            Jars.method(type, "show")
                .instructions
                .forEach(
                    step -> {
                      if (step instanceof MethodInsnNode call && call.name.equals("toString")) {
                        call.owner = "java/lang/Object";
                      }
                    }));
  }

  @Test
  void aFailedCastDoesNotShowTheHashOfTheInstancesLoader() throws Exception {
    String code =
        "try { c.log((String) (Object) Attempt.Stateful.ONE); } catch (ClassCastException e) { c.log(\"saw \" + e.getMessage()); c.log(\"saw \" + String.join(\"\", new Attempt.Wraps(e))); }";
    assertThat(inside(jar("static class Attempt { " + MEMBERS + " }", code), 2))
        .hasSize(4)
        .allSatisfy(line -> assertThat(line).contains("'defcon-unit'").doesNotContain("@"));
  }

  @Override
  List<Way> ways() {
    Stream<Way> plain =
        Stream.of(
                "Map.of(1, Optional.of(Set.of(new StringBuilder()))).hashCode()",
                "Map.entry(1, new ArrayDeque<>()).hashCode()",
                "new IdentityHashMap<>(Map.of(1, bare())).hashCode()",
                "new Pair(1, List.of(bare())).hashCode()",
                "new Pair(1, List.of(bare())).toString()",
                "new Inherits().hashCode() + List.of(new Inherits()).toString()",
                "new Calls().toString()",
                "((Named) new Inherits()).toString()",
                "new Delivery(c.createEvent(), null).hashCode()",
                "\"\" + 1L + bare() + 2.0 + new Object()",
                "new StringBuilder().append(bare()).insert(0, Map.of(1, bare()))",
                "new AtomicReference<>(bare()).toString() + new AtomicReferenceArray<>(new Object[] {bare()})",
                "String.format(Locale.UK, \"%h %s\", new StringBuilder(), new AtomicLong())",
                "java.text.MessageFormat.format(\"{0}\", bare()) + new java.text.MessageFormat(\"{0}\").format(new Object[] {bare()})",
                "Arrays.deepToString(new Object[][] {{new Object()}}) + Arrays.deepHashCode(new Object[][] {{new Object()}})",
                "Arrays.toString(new int[1][0]) + Arrays.hashCode(new int[1][0])",
                "new AssertionError(bare()).getMessage()",
                "printed(Collections.unmodifiableList(List.of(bare())))",
                "String.join(\"\", new Joined())",
                "new EventObject(bare()) + \"\" + new java.text.Annotation(bare())",
                "new Happened().toString()",
                "Stateful.ONE.raw()",
                "((StringBag) () -> secret.length()).toString()",
                "new Formatter(new java.io.PrintWriter(new java.io.StringWriter())).toString()",
                "Collections.reverseOrder((a, b) -> secret.length()).hashCode()",
                "Stream.builder().add(1).add(bare()).toString() + Stream.of(1).map(n -> n).spliterator()",
                "new java.time.format.DateTimeFormatterBuilder().parseDefaulting(java.time.temporal.ChronoField.YEAR, 1).toFormatter().toString()",
                "clash()")
            .map(IdentityHashesTest::way);
    return Stream.concat(
            plain,
            Stream.of(
                way("List.of(bare()).hashCode()").through("hashCode"),
                way("String.join(\"\", (Text) () -> secret.length())")
                    .with(
                        "interface Text extends CharSequence { default char charAt(int i) { return 0; } default CharSequence subSequence(int a, int b) { return this; } }")
                    .refused("lambda cannot be a CharSequence"),
                way("new java.text.MessageFormat(\"{0}\").format(new Object[] {List.of(bare())})"),
                way("java.text.ListFormat.getInstance().format((List) List.of(bare(), bare()))")
                    .from(25),
                way("new Skips().show()")
                    .with(
                        "static class Skips extends ArrayList<Object> { String show() { add(bare()); return super.toString(); } }")
                    .assembled(IdentityHashesTest::callObjectsToString),
                way("new Hides().show()")
                    .with(
                        "static class Hides { public int hashCode() { return 1; } String show() { return super.toString(); } }")
                    .assembled(
                        entries ->
                            Jars.edit(
                                entries,
                                "acme/Attempt$Hides",
                                type -> Jars.method(type, "hashCode").access = Opcodes.ACC_PRIVATE))
                    .refused("does not override"),
                way("bare().toString()").through("toString"),
                way("String.valueOf(bare())").through("valueOf"),
                way("Objects.hash(1, bare())").through("hash"),
                way("Objects.toIdentityString(secret + 1)").refused("toIdentityString").from(21)))
        .toList();
  }
}
