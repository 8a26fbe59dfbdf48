package io.defcon.isolation.internal.verify;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Reads the classes of some jars into memory once, so that what is checked is what is loaded. */
public final class JarReader {
  private static final int MAX_MEBIBYTES = 64;
  private static final int MAX_CLASSES = 20_000;
  private static final int MAGIC = 0xCAFEBABE;
  private static final int JAVA_VERSION_OFFSET = 44;
  private static final List<String> RESERVED =
      List.of(
          "java/",
          "javax/",
          "jdk/",
          "sun/",
          "com/sun/",
          "org/aspectj/",
          "io/defcon/host/",
          "io/defcon/internal/",
          "io/defcon/isolation/");

  private final Problems problems;
  private final Map<String, ClassNode> classes = new TreeMap<>();
  private long bytesLeft = (long) MAX_MEBIBYTES << 20;
  private int classesLeft = MAX_CLASSES;

  private JarReader(Problems problems) {
    this.problems = problems;
  }

  /** The classes by internal name. Resources, and versions for later JDKs, are left out. */
  public static Map<String, ClassNode> read(List<Path> jars, Problems problems) throws IOException {
    JarReader reader = new JarReader(problems);
    for (Path jar : jars) {
      if (Files.isDirectory(jar)) {
        problems.add(jar, "this is a folder", "pack it with the jar tool");
        continue;
      }
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        if (!reader.readEntries(jar, zip)) {
          return Map.of();
        }
      } catch (ZipException | EOFException e) {
        problems.add(
            jar, "this is not a whole jar (" + e.getMessage() + ")", "build or copy it again");
      }
    }
    return reader.classes;
  }

  private boolean readEntries(Path jar, ZipFile zip) throws IOException {
    for (ZipEntry entry : Collections.list(zip.entries())) {
      String name = entry.getName();
      if (!name.endsWith(".class")
          || name.startsWith("META-INF/")
          || name.equals("module-info.class")) {
        continue;
      }
      // No more is unpacked than the entry declares, so the limit holds even if it lies.
      bytesLeft -= Math.min(Math.max(0, entry.getSize()), Integer.MAX_VALUE);
      if (bytesLeft < 0 || --classesLeft < 0) {
        problems.add(
            jar,
            "a unit and its libraries have at most "
                + MAX_CLASSES
                + " classes, of "
                + MAX_MEBIBYTES
                + " MiB unpacked",
            "leave out what it does not use");
        return false;
      }
      try (InputStream in = zip.getInputStream(entry)) {
        readClass(jar + "!" + name, name, in.readNBytes((int) Math.max(0, entry.getSize())));
      }
    }
    return true;
  }

  private void readClass(String where, String entry, byte[] bytes) {
    ByteBuffer header = ByteBuffer.wrap(bytes);
    if (bytes.length < Long.BYTES || header.getInt() != MAGIC) {
      problems.add(where, "this is not a class file", "build the jar again");
      return;
    }
    boolean preview = header.getShort() == -1;
    int release = Short.toUnsignedInt(header.getShort()) - JAVA_VERSION_OFFSET;
    int running = Runtime.version().feature();
    if (release < 8 || release > running || preview) {
      problems.add(
          where,
          "it was compiled for Java " + release + (preview ? " with preview features" : ""),
          "compile it with --release, from 8 to " + running);
      return;
    }
    ClassNode type = new ClassNode();
    try {
      new ClassReader(bytes).accept(type, 0);
    } catch (RuntimeException e) {
      problems.add(where, "the class file is damaged", "build the jar again");
      return;
    }
    if (!entry.equals(type.name + ".class")) {
      problems.add(
          where,
          "it holds the class " + Problems.dotted(type.name),
          "put each class at its own name");
    } else if (isReserved(type.name)) {
      problems.add(
          type,
          0,
          "its package or name is reserved",
          "rename it, and leave the JDK and DEFCON out of the jar");
    } else if (classes.putIfAbsent(type.name, type) != null) {
      problems.add(where, "this class is there twice", "keep one copy");
    }
  }

  /** The loader goes by dotted names, so a dot could make two classes of one name. */
  private static boolean isReserved(String name) {
    return RESERVED.stream().anyMatch(name::startsWith)
        || ClassPool.isApi(name)
        || name.contains(ClassPool.GENERATED)
        || name.contains(".")
        || name.startsWith("[");
  }
}
