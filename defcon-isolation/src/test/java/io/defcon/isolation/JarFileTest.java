package io.defcon.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.UnitSpec;
import io.defcon.host.Simulation;
import io.defcon.isolation.testing.Jars;
import io.defcon.isolation.testing.SandboxTest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

class JarFileTest extends SandboxTest {
  private Map<String, byte[]> classes(String start) throws IOException {
    return Jars.compile(folder, Jars.unit("", start));
  }

  @Test
  void aFileThatIsNotAWholeJarOfClassesIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(jar("", ""));
    byte[] main = classes("").get("acme/Main.class");
    assertThat(violations(Files.writeString(folder.resolve("text.jar"), "hello")).get(0))
        .contains("not a whole jar");
    assertThat(
            violations(
                    Files.write(folder.resolve("cut.jar"), Arrays.copyOf(whole, whole.length / 2)))
                .get(0))
        .contains("not a whole jar");
    assertThat(violations(folder).get(0)).contains("folder");
    assertThat(violations(Jars.pack(folder, Map.of("readme", new byte[1]))).get(0))
        .contains("no classes");
    assertThat(violations(Jars.pack(folder, Map.of("A.class", new byte[20]))).get(0))
        .contains("not a class file");
    assertThat(violations(Jars.pack(folder, Map.of("A.class", Arrays.copyOf(main, 40)))).get(0))
        .contains("damaged");
    assertThat(violations(Jars.pack(folder, Map.of("A.class", main))).get(0))
        .contains("holds the class acme.Main");
    assertThatThrownBy(() -> Sandbox.create().load(folder.resolve("absent.jar")))
        .isInstanceOf(IOException.class);
  }

  @Test
  void aClassForALaterJavaIsRefused() throws IOException {
    Map<String, byte[]> entries = classes("");
    entries.get("acme/Main.class")[7] = 44 + 70;
    assertThat(violations(Jars.pack(folder, entries)).get(0)).contains("Java 70", "--release");
  }

  @Test
  void aJarPastTheSizeLimitIsRefused() throws IOException {
    assertThat(violations(Jars.pack(folder, Map.of("A.class", new byte[65 << 20]))).get(0))
        .contains("64 MiB");
  }

  @Test
  void aVersionForALaterJdkIsNeverLoaded() throws IOException {
    Map<String, byte[]> entries = classes("c.log(\"base\");");
    entries.put(
        "META-INF/MANIFEST.MF",
        "Manifest-Version: 1.0\nMulti-Release: true\n".getBytes(StandardCharsets.UTF_8));
    entries.put(
        "META-INF/versions/9/acme/Main.class",
        classes("c.log(System.getProperty(\"user.dir\"));").get("acme/Main.class"));
    assertThat(inside(Jars.pack(folder, entries), 1)).containsExactly("base");
  }

  @Test
  void librariesAreLoadedWithTheJarAndWhatIsDeniedInThemThrows() throws IOException {
    Map<String, byte[]> entries =
        Jars.compile(
            folder,
            Jars.unit("", "c.log(\"\" + ++Library.count);")
                + " class Library { static int count; }");
    Path library =
        Jars.pack(folder, Map.of("acme/Library.class", entries.remove("acme/Library.class")));
    Path jar = Jars.pack(folder, entries);
    Path hostile =
        Jars.pack(
            folder,
            Jars.compile(
                folder,
                "package acme; class Library { static int count; static { System.exit(1); } }"));

    assertThat(
            run(
                0,
                UnitSpec.of(Sandbox.create().load(jar, library).unitClass("acme.Main")),
                2,
                false))
        .containsExactly("1", "1");
    assertThat(violations(jar).get(0)).contains("acme.Library", "as a library");
    try (UnitJar loaded = Sandbox.create().load(jar, hostile)) {
      assertThat(loaded.warnings())
          .singleElement()
          .asString()
          .contains("acme.Library", "System.exit");
    }
    assertThat(inside(jar, 1, hostile)).isEmpty();
    assertThat(takeThrown())
        .isInstanceOf(ExceptionInInitializerError.class)
        .hasStackTraceContaining("SecurityException");
    assertThat(denials).singleElement().asString().contains("System.exit");
    assertThat(violations(jar, library, library).get(0)).contains("twice");
  }

  @Test
  void closingOrDeletingAJarDoesNotHarmItsUnits() throws IOException {
    Path file =
        jar(
            "public static class Late implements Unit { public void start(UnitContext c) { c.log(\"child\"); } }",
            "c.schedule(Duration.ZERO, () -> c.instantiateUnit(UnitSpec.of(Late.class)));");
    UnitJar jar = Sandbox.create().load(file);
    assertThatThrownBy(() -> jar.unitClass("acme.Mian"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("[acme.Main, acme.Main$Late]");
    try (Simulation simulation = simulation(0)) {
      simulation.deploy("unit", UnitSpec.of(jar.unitClass("acme.Main")));
      jar.close();
      Files.delete(file);
      simulation.advance(Duration.ZERO);
    }
    assertThat(lines).containsExactly("child");
    assertThatThrownBy(() -> jar.unitClass("acme.Main")).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aLibraryLoadsThoughWhatIsDeniedLeavesItsCodeUnreachable() throws IOException {
    Map<String, byte[]> entries =
        Jars.compile(
            folder,
            Jars.unit("", "c.log(Library.name());")
                + """
                 class Library {
                  static String name() { return java.net.URL.class.getSimpleName(); }
                  static String dead() {
                    Thread.yield();
                    try { return "".trim(); } catch (IllegalStateException | IllegalArgumentException | ArithmeticException e) { return null; }
                  }
                }""");
    Path library =
        Jars.pack(folder, Map.of("acme/Library.class", entries.remove("acme/Library.class")));
    assertThat(inside(Jars.pack(folder, entries), 1, library)).containsExactly("URL");
  }

  private Path generated(int classes, IntFunction<String> parent, int methods, int instructions)
      throws IOException {
    Map<String, byte[]> entries = new HashMap<>();
    for (int i = 0; i < classes; i++) {
      ClassWriter writer = new ClassWriter(0);
      writer.visit(Opcodes.V17, 0, "C" + i, null, parent.apply(i), null);
      for (int method = 0; method < methods; method++) {
        MethodVisitor code =
            writer.visitMethod(Opcodes.ACC_STATIC, "m" + method, "()V", null, null);
        IntStream.range(0, instructions).forEach(step -> code.visitInsn(Opcodes.NOP));
        code.visitInsn(Opcodes.RETURN);
      }
      entries.put("C" + i + ".class", writer.toByteArray());
    }
    return Jars.pack(folder, entries);
  }

  @Test
  void aSmallJarThatWouldTakeLongToCheckIsRefused() throws IOException {
    IntFunction<String> flat = i -> "java/lang/Object";
    assertThat(violations(generated(1, flat, 50, 60_000)))
        .singleElement()
        .asString()
        .contains("2 MiB");
    assertThat(violations(generated(20, flat, 10, 60_000)))
        .singleElement()
        .asString()
        .contains("instructions");
    assertThat(violations(generated(1, flat, 20_000, 0)))
        .singleElement()
        .asString()
        .contains("members");
    assertThat(violations(generated(1_500, i -> "C" + (i + 1), 0, 0)))
        .singleElement()
        .asString()
        .contains("128 types");
    assertThat(violations(generated(2, i -> "C" + (1 - i), 0, 0)))
        .singleElement()
        .asString()
        .contains("itself");
  }

  @Test
  void anEnumThatCannotBeMadeIsNamedWithTheCause() throws IOException {
    assertThat(violations(jar("enum E { ONE(new BigDecimal(\"1,5\")); E(BigDecimal n) {} }", "")))
        .singleElement()
        .asString()
        .contains("acme.Main$E", "NumberFormatException");
  }
}
