package io.defcon.isolation.internal.verify;

import static java.util.Objects.requireNonNull;

import io.defcon.isolation.woven.UnitLocal;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.objectweb.asm.tree.ClassNode;

/** Reads the classes of some jars into memory once, so that what is checked is what is loaded. */
public final class JarReader {
  private static final int MAX_MEBIBYTES = 256;
  private static final int MAX_CLASS_MEBIBYTES = 64;
  private static final int MAX_CLASS_FILE_BYTES = CodeSizeCheck.MAX_CLASS_FILE_MEBIBYTES << 20;
  private static final int MAX_CLASSES = 20_000;
  private static final int MAGIC = 0xCAFEBABE;
  private static final int JAVA_VERSION_OFFSET = 44;
  private static final String SUFFIX = ".class";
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

  /**
   * The code of a unit jar.
   *
   * @param classes by internal name: all of the jar's, and those of its libraries that they lead to
   * @param fromLibraries the names of the second kind
   */
  public record Contents(Map<String, ClassNode> classes, Set<String> fromLibraries) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Copy(String where, boolean inLibrary, byte[] bytes) {}

  private final ProblemList problems;
  private final CodeSizeCheck bulk;
  private final Map<String, List<Copy>> unparsed = new TreeMap<>();
  private final Deque<String> wanted = new ArrayDeque<>();
  private final Contents contents = new Contents(new TreeMap<>(), new HashSet<>());
  private long bytesLeft = (long) MAX_MEBIBYTES << 20;
  private long classBytesLeft = (long) MAX_CLASS_MEBIBYTES << 20;
  private int classesLeft = MAX_CLASSES;
  private boolean usesStandIn;

  private JarReader(ProblemList problems) {
    this.problems = problems;
    this.bulk = new CodeSizeCheck(problems);
  }

  /** The first jar is the unit's. Resources, and versions for later JDKs, are left out. */
  public static Contents read(List<Path> jars, ProblemList problems) throws IOException {
    JarReader reader = new JarReader(problems);
    for (int i = 0; i < jars.size(); i++) {
      reader.readJar(jars.get(i), i > 0);
    }
    if (problems.isEmpty()) {
      reader.parseWanted();
      reader.addStandIn();
      reader.bulk.checkHierarchies(reader.contents.classes());
    }
    if (reader.bulk.isExceeded()) {
      reader.contents.classes().clear();
    }
    return reader.contents;
  }

  private void readJar(Path jar, boolean library) throws IOException {
    if (Files.isDirectory(jar)) {
      problems.add(jar, "this is a folder", "pack it with the jar tool");
      return;
    }
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      if (!zip.stream().allMatch(this::fits)) {
        problems.add(
            jar,
            "a unit and its libraries are at most "
                + MAX_MEBIBYTES
                + " MiB unpacked, with "
                + MAX_CLASSES
                + " classes of "
                + MAX_CLASS_MEBIBYTES
                + " MiB",
            "leave out what it does not use");
        return;
      }
      for (ZipEntry entry : zip.stream().filter(JarReader::isClass).toList()) {
        String name = entry.getName().substring(0, entry.getName().length() - SUFFIX.length());
        // No more is unpacked than the entry declares, so the limit holds even if it lies.
        try (InputStream in = zip.getInputStream(entry)) {
          // One byte past the limit on a class file is enough to refuse it.
          byte[] bytes =
              in.readNBytes((int) Math.min(Math.max(0, entry.getSize()), MAX_CLASS_FILE_BYTES + 1));
          if (!library || !isReserved(name)) {
            unparsed
                .computeIfAbsent(name, key -> new ArrayList<>(1))
                .add(new Copy(jar + "!" + entry.getName(), library, bytes));
          }
        }
        if (!library) {
          wanted.add(name);
        }
      }
    } catch (ZipException | EOFException e) {
      problems.add(
          jar, "this is not a whole jar (" + e.getMessage() + ")", "build or copy it again");
    }
  }

  private boolean fits(ZipEntry entry) {
    long size = Math.min(Math.max(0, entry.getSize()), Integer.MAX_VALUE);
    bytesLeft -= size;
    if (isClass(entry)) {
      classBytesLeft -= size;
      classesLeft--;
    }
    return bytesLeft >= 0 && classBytesLeft >= 0 && classesLeft >= 0;
  }

  /** Whether an entry is a class for this JDK. */
  public static boolean isClass(ZipEntry entry) {
    String name = entry.getName();
    return name.endsWith(SUFFIX)
        && !name.startsWith("META-INF/")
        && !name.equals("module-info.class");
  }

  /** Without reflection, a library's class that nothing names can never be used. */
  private void parseWanted() {
    for (String name = wanted.poll(); name != null; name = wanted.poll()) {
      List<Copy> copies = unparsed.remove(name);
      if (copies != null && copies.size() > 1) {
        problems.add(copies.get(1).where(), "this class is there twice", "keep one copy");
      } else if (copies != null && isSupported(copies.get(0))) {
        parse(name, copies.get(0));
      }
    }
  }

  private void addStandIn() throws IOException {
    if (usesStandIn) {
      try (InputStream in =
          requireNonNull(UnitLocal.class.getResourceAsStream("UnitLocal.class"))) {
        contents
            .classes()
            .put(ClassParser.UNIT_LOCAL, ClassParser.parse(in.readAllBytes(), true, named -> {}));
      }
    }
  }

  private boolean isSupported(Copy copy) {
    if (copy.bytes().length > MAX_CLASS_FILE_BYTES) {
      problems.add(
          copy.where(),
          "a class file is at most " + CodeSizeCheck.MAX_CLASS_FILE_MEBIBYTES + " MiB",
          "split the class");
      return false;
    }
    ByteBuffer header = ByteBuffer.wrap(copy.bytes());
    if (header.remaining() < Long.BYTES || header.getInt() != MAGIC) {
      problems.add(copy.where(), "this is not a class file", "build the jar again");
      return false;
    }
    boolean preview = header.getShort() == -1;
    int release = Short.toUnsignedInt(header.getShort()) - JAVA_VERSION_OFFSET;
    int running = Runtime.version().feature();
    if (release > running || preview) {
      problems.add(
          copy.where(),
          "it was compiled for Java " + release + (preview ? " with preview features" : ""),
          "compile it with --release " + running + " or lower");
      return false;
    }
    return true;
  }

  private void parse(String name, Copy copy) {
    ClassNode type;
    try {
      type =
          ClassParser.parse(
              copy.bytes(),
              copy.inLibrary(),
              named -> {
                usesStandIn |= named.equals(ClassParser.UNIT_LOCAL);
                if (unparsed.containsKey(named)) {
                  wanted.add(named);
                }
              });
    } catch (RuntimeException e) {
      problems.add(
          copy.where(),
          "the class file is damaged, or has a method that is too complex",
          "build the jar again");
      return;
    }
    if (!name.equals(type.name)) {
      problems.add(
          copy.where(),
          "it holds the class " + ProblemList.dotted(type.name),
          "put each class at its own name");
    } else if (isReserved(name)) {
      problems.add(
          type,
          0,
          "its package or name is reserved",
          "rename it, and leave the JDK and DEFCON out of the jar");
    } else if (!bulk.admit(type)) {
      wanted.clear();
    } else {
      contents.classes().put(name, type);
      if (copy.inLibrary()) {
        contents.fromLibraries().add(name);
      }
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
