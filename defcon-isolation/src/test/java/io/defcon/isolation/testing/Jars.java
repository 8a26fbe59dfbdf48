package io.defcon.isolation.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Builds unit jars from source text and from bytecode. */
public final class Jars {
  private static final String IMPORTS =
      "import io.defcon.*; import java.util.*; import java.util.function.*; import java.util.stream.*; import java.time.*; import java.math.*; import java.util.concurrent.atomic.*;";

  private Jars() {}

  /** The class {@code acme.Main}. Its members are on line 2, and {@code start} is on line 3 on. */
  public static String unit(String members, String start) {
    return "package acme; "
        + IMPORTS
        + " public class Main implements Unit {\n"
        + members.replace('\n', ' ')
        + "\npublic void start(UnitContext c) throws Exception { "
        + start
        + " } }";
  }

  public static Map<String, byte[]> compile(Path folder, String source, String... options)
      throws IOException {
    Path classes = Files.createTempDirectory(folder, "classes");
    JavaFileObject file =
        new SimpleJavaFileObject(URI.create("string:///Main.java"), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreErrors) {
            return source;
          }
        };
    List<String> arguments =
        new ArrayList<>(List.of("-d", classes.toString(), "-proc:none", "-nowarn"));
    arguments.addAll(List.of(options));
    StringWriter messages = new StringWriter();
    boolean compiled =
        ToolProvider.getSystemJavaCompiler()
            .getTask(messages, null, null, arguments, null, List.of(file))
            .call();
    assertThat(compiled).as(messages.toString()).isTrue();
    return read(classes);
  }

  /** The files under a folder, by their names in a jar. */
  public static Map<String, byte[]> read(Path classes) throws IOException {
    Map<String, byte[]> entries = new TreeMap<>();
    try (Stream<Path> files = Files.walk(classes)) {
      for (Path path : files.filter(Files::isRegularFile).toList()) {
        entries.put(
            classes.relativize(path).toString().replace(File.separatorChar, '/'),
            Files.readAllBytes(path));
      }
    }
    return entries;
  }

  /** Changes one compiled class in ways that javac would not allow. */
  public static void edit(Map<String, byte[]> entries, String name, Consumer<ClassNode> change) {
    ClassNode type = new ClassNode();
    new ClassReader(entries.remove(name + ".class")).accept(type, 0);
    change.accept(type);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    entries.put(type.name + ".class", writer.toByteArray());
  }

  public static MethodNode method(ClassNode type, String name) {
    return type.methods.stream()
        .filter(method -> method.name.equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** An ordinary loader, but that it prefers the jar's classes to those of the tests. */
  public static URLClassLoader plainLoader(Path jar) throws IOException {
    return new URLClassLoader(new URL[] {jar.toUri().toURL()}, Jars.class.getClassLoader()) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> known = findLoadedClass(name);
        return known != null
            ? known
            : name.startsWith("acme.") ? findClass(name) : super.loadClass(name, resolve);
      }
    };
  }

  /** The jar or folder that a class of the tests' class path comes from. */
  public static Path locationOf(String className) throws Exception {
    return Path.of(
        Class.forName(className).getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  public static Path pack(Path folder, Map<String, byte[]> entries) throws IOException {
    Path jar = Files.createTempFile(folder, "unit", ".jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return jar;
  }
}
