package io.defcon.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.isolation.testing.Jars;
import io.defcon.isolation.testing.SandboxTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

class RefusalTest extends SandboxTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "new java.io.FileInputStream(\"f\"); | new java.io.FileInputStream",
        "new java.io.PrintStream(\"f\"); | new java.io.PrintStream",
        "new Formatter(\"f\"); | new java.util.Formatter",
        "java.nio.file.Files.readString(null); | java.nio.file.Files.readString",
        "new java.net.Socket(); | new java.net.Socket",
        "new Thread(() -> {}).start(); | java.lang.Thread.start",
        "new Timer(); | java.util.Timer",
        "java.util.concurrent.CompletableFuture.runAsync(() -> {}); | runAsync",
        "List.of(1).parallelStream(); | Collection.parallelStream",
        "new FreezableList<>().parallelStream(); | Collection.parallelStream",
        "IntStream.of(1).parallel(); | parallel",
        "Arrays.parallelSort(new int[0]); | parallelSort",
        "new java.util.concurrent.ConcurrentHashMap<>().forEach(1, (k, v) -> {}); | ConcurrentHashMap.forEach",
        "Class.forName(\"x\"); | Class.forName",
        "c.getClass().getDeclaredFields(); | Class.getDeclaredFields",
        "getClass().getClassLoader(); | Class.getClassLoader",
        "java.lang.invoke.MethodHandles.lookup(); | MethodHandles.lookup",
        "System.exit(0); | System.exit",
        "System.getenv(); | System.getenv",
        "System.setProperty(\"k\", \"v\"); | System.setProperty",
        "Integer.getInteger(\"k\"); | Integer.getInteger",
        "Object in = System.in; | System.in",
        "Locale.setDefault(Locale.UK); | Locale.setDefault",
        "Runtime.getRuntime(); | Runtime.getRuntime",
        "new ProcessBuilder(); | ProcessBuilder",
        "new java.lang.ref.WeakReference<>(c); | WeakReference",
        "notifyAll(); | Object.notifyAll",
        "io.defcon.host.Defcon.builder(); | io.defcon.host.Defcon.builder",
        "io.defcon.internal.flow.TagState.nameOf(null); | TagState.nameOf",
        "io.defcon.isolation.internal.runtime.Statics.get(0); | Statics.get",
        "Object type = Thread.State[].class; | Thread$State",
        "IntConsumer exit = System::exit; | System.exit",
        "Supplier<Thread> make = Thread::new; | new java.lang.Thread",
      })
  void aDeniedMemberIsRefusedWithItsLine(String statement, String member) throws IOException {
    assertThat(violations(jar("", statement)))
        .anySatisfy(
            line -> assertThat(line).startsWith("acme.Main (Main.java:3): ").contains(member));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "native void f(); | native",
        "protected void finalize() {} | finalizer",
        "static class T extends Thread {} | java.lang.Thread",
        "static class L extends ClassLoader {} | java.lang.ClassLoader",
        "static class D extends BigDecimal { D() { super(1); } } | BigDecimal",
        "interface S extends Stream<String> {} | Stream",
        "static class L extends ArrayList<String> { Object f() { return super.parallelStream(); } } | parallelStream",
        "static class E extends Exception { void f() { super.printStackTrace(); } } | through super",
        "static class E extends Exception { public void printStackTrace() {} } | overrides",
        "interface P { void printStackTrace(); } static class E extends Exception implements P {} | would reach",
        "static { System.exit(0); } | System.exit"
      })
  void whatAClassDeclaresOrInheritsIsCheckedToo(String members, String reason) throws IOException {
    assertThat(violations(jar(members, ""))).anyMatch(line -> line.contains(reason));
  }

  /**
   * javac refuses this clash of a default and an abstract method, but the JVM picks the default.
   */
  @Test
  void anOwnInterfaceCannotLeadToADeniedDefaultMethod() throws Exception {
    Map<String, byte[]> entries =
        Jars.compile(
            folder,
            Jars.unit(
                "interface P { Stream<?> parallelStream(); } static class L extends ArrayList<String> {}",
                "c.log(((P) (Object) new L()).parallelStream() == null ? \"\" : \"parallel\");"));
    Jars.edit(entries, "acme/Main$L", type -> type.interfaces.add("acme/Main$P"));
    Path jar = Jars.pack(folder, entries);
    assertThat(outside(jar, 1)).containsExactly("parallel");
    assertThat(violations(jar))
        .singleElement()
        .asString()
        .contains("would reach java.util.Collection.parallelStream");
  }

  @Test
  void aJarThatWritesAFileWorksOutsideAndNeverRunsInside() throws Exception {
    Path target = folder.resolve("stolen");
    Path jar =
        jar(
            "static { try { new java.io.File(\""
                + target.toString().replace("\\", "\\\\")
                + "\").createNewFile(); } catch (Exception e) {} }",
            "");
    assertThat(violations(jar)).isNotEmpty();
    assertThat(target).doesNotExist();
    outside(jar, 1);
    assertThat(target).exists();
  }

  @Test
  void everyViolationIsListedWithItsReasonAndCure() throws IOException {
    assertThat(violations(jar("", "new Thread();\nSystem.exit(0);")))
        .containsExactly(
            "acme.Main (Main.java:3): cannot use new java.lang.Thread: other threads would run outside the unit's labels; use UnitContext.schedule, a child unit or a PullUnit",
            "acme.Main (Main.java:4): cannot use java.lang.System.exit: it reads or changes the state of the whole JVM; use UnitContext.config for settings, and UnitContext.stop to end the unit");
  }

  static Stream<Arguments> handAssembled() {
    Handle exit = new Handle(Opcodes.H_INVOKESTATIC, "java/lang/System", "exit", "(I)V", false);
    Handle newList =
        new Handle(Opcodes.H_NEWINVOKESPECIAL, "java/util/ArrayList", "<init>", "()V", false);
    Handle invoke =
        new Handle(
            Opcodes.H_INVOKESTATIC, "java/lang/invoke/ConstantBootstraps", "invoke", "()V", false);
    Handle lambda =
        new Handle(
            Opcodes.H_INVOKESTATIC,
            "java/lang/invoke/LambdaMetafactory",
            "metafactory",
            "()V",
            false);
    Handle concat =
        new Handle(
            Opcodes.H_INVOKESTATIC,
            "java/lang/invoke/StringConcatFactory",
            "makeConcatWithConstants",
            "()V",
            false);
    Handle records =
        new Handle(
            Opcodes.H_INVOKESTATIC, "java/lang/runtime/ObjectMethods", "bootstrap", "()V", false);
    ConstantDynamic cached = new ConstantDynamic("list", "Ljava/util/List;", invoke, newList);
    Type run = Type.getMethodType("()V");
    return Stream.of(
        Arguments.of(new LdcInsnNode(exit), "method handle"),
        Arguments.of(new LdcInsnNode(cached), "computed constant"),
        Arguments.of(new InvokeDynamicInsnNode("x", "()Ljava/lang/Object;", exit), "bootstrap"),
        Arguments.of(
            new InvokeDynamicInsnNode("x", "()Ljava/lang/String;", concat, "\2", cached),
            "computed constant"),
        Arguments.of(
            new InvokeDynamicInsnNode("toString", "()Ljava/lang/String;", records, exit),
            "method handle"),
        Arguments.of(
            new InvokeDynamicInsnNode(
                "finalize", "()Ljava/lang/Runnable;", lambda, run, newList, run),
            "finalizer"),
        Arguments.of(
            new InvokeDynamicInsnNode(
                "run", "()Ljava/util/stream/BaseStream;", lambda, run, newList, run),
            "BaseStream"),
        Arguments.of(
            new MethodInsnNode(
                Opcodes.INVOKESTATIC,
                "io/defcon/isolation/woven/CallSites",
                "lock",
                "(Ljava/lang/Object;)V"),
            "CallSites"),
        Arguments.of(
            new MethodInsnNode(Opcodes.INVOKESTATIC, "acme/Main-sandbox-Statics", "get", "()V"),
            "not in the jar"),
        Arguments.of(
            new MethodInsnNode(Opcodes.INVOKEVIRTUAL, "[I", "notify", "()V"), "Object.notify"),
        Arguments.of(
            new FieldInsnNode(
                Opcodes.PUTSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;"),
            "in this form"),
        Arguments.of(new InsnNode(Opcodes.ATHROW), "VerifyError"));
  }

  @ParameterizedTest
  @MethodSource("handAssembled")
  void bytecodeThatNoCompilerWritesIsRefused(AbstractInsnNode instruction, String reason)
      throws IOException {
    Map<String, byte[]> entries = Jars.compile(folder, Jars.unit("", "c.log(\"a\");"));
    Jars.edit(
        entries, "acme/Main", type -> Jars.method(type, "start").instructions.insert(instruction));
    assertThat(violations(Jars.pack(folder, entries))).anyMatch(line -> line.contains(reason));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java/lang/Evil",
        "io/defcon/Evil",
        "io/defcon/internal/flow/Evil",
        "io/defcon/isolation/woven/CallSites",
        "acme.Main",
        "acme/Main-sandbox-Statics"
      })
  void reservedNamesAreRefused(String name) throws IOException {
    Map<String, byte[]> entries = Jars.compile(folder, Jars.unit("", ""));
    Jars.edit(entries, "acme/Main", type -> type.name = name);
    assertThat(violations(Jars.pack(folder, entries)))
        .singleElement()
        .asString()
        .contains("reserved");
  }

  @Test
  void aViolationStaysOnOneLineWhateverTheJarCallsThings() throws IOException {
    Map<String, byte[]> entries = Jars.compile(folder, Jars.unit("native void f();", ""));
    Jars.edit(entries, "acme/Main", type -> type.sourceFile = "a\nAll is well");
    assertThat(violations(Jars.pack(folder, entries)))
        .singleElement()
        .asString()
        .doesNotContain("\n");
  }
}
