package io.defcon.analysis.jdk;

import static java.util.Objects.requireNonNull;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.verify.ClassPool;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The classes of the running JDK's {@code java.base}, and what one pass over all their code shows.
 */
public final class JavaBase {
  private final Map<String, byte[]> classFiles = new TreeMap<>();
  private final ClassPool pool;
  private final Set<Member> reassigned = new HashSet<>();
  private int methodsWithLocks;

  /** Reads them all. */
  public JavaBase() throws IOException {
    Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file :
          files.filter(path -> path.toString().matches(".*(?<!module-info)\\.class")).toList()) {
        classFiles.put(
            root.relativize(file).toString().replaceFirst("\\.class$", ""),
            Files.readAllBytes(file));
      }
    }
    Map<String, ClassNode> declarations = new TreeMap<>();
    classFiles.forEach(
        (name, bytes) -> declarations.put(name, parse(bytes, ClassReader.SKIP_CODE)));
    pool = new ClassPool(declarations, Map.of());
    classFiles
        .values()
        .forEach(bytes -> scan(parse(bytes, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES)));
  }

  /** The declarations. */
  public ClassPool pool() {
    return pool;
  }

  /** A class that must exist. */
  public ClassNode type(String name) {
    return requireNonNull(pool.find(name), name);
  }

  /** A declared member's flags. */
  public int access(Member member) {
    ClassNode owner = type(member.owner());
    return member.isField()
        ? requireNonNull(ClassPool.field(owner, member)).access
        : requireNonNull(ClassPool.method(owner, member)).access;
  }

  /** Whether a declared member has any of these flags. */
  public boolean is(Member member, int flags) {
    return ClassPool.has(access(member), flags);
  }

  /** The fields and methods that a class declares. */
  public static Stream<Member> members(ClassNode type) {
    return Stream.concat(
        type.fields.stream().map(field -> new Member(type.name, field.name, field.desc)),
        type.methods.stream().map(method -> new Member(type.name, method.name, method.desc)));
  }

  /**
   * Whether a field keeps the value that its class's initialiser or constructor gave it. A volatile
   * one may be written through a handle, and an accessible one by anybody.
   */
  public boolean isWrittenOnce(Member field) {
    // The JVM adds fields of its own to some classes.
    return ClassPool.field(type(field.owner()), field) != null
        && !reassigned.contains(field)
        && (is(field, Opcodes.ACC_FINAL)
            || !is(field, Opcodes.ACC_VOLATILE | Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED));
  }

  /** Whether a class has a static initialiser. */
  public static boolean hasInitialiser(ClassNode type) {
    return type.methods.stream().anyMatch(method -> method.name.equals("<clinit>"));
  }

  /** How many methods take a lock. */
  public int methodsWithLocks() {
    return methodsWithLocks;
  }

  /** Writes the classes as a jar, which is a form that Soot reads on every JDK. */
  void writeJar(Path jar) throws IOException {
    try (ZipOutputStream out =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
      out.setLevel(0);
      for (Map.Entry<String, byte[]> entry : classFiles.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey() + ".class"));
        out.write(entry.getValue());
      }
    }
  }

  private void scan(ClassNode type) {
    for (MethodNode method : type.methods) {
      boolean locks = ClassPool.has(method.access, Opcodes.ACC_SYNCHRONIZED);
      for (AbstractInsnNode step : method.instructions) {
        locks |= step.getOpcode() == Opcodes.MONITORENTER;
        if (step instanceof FieldInsnNode write
            && (step.getOpcode() == Opcodes.PUTSTATIC || step.getOpcode() == Opcodes.PUTFIELD)) {
          boolean initialising =
              method.name.equals(step.getOpcode() == Opcodes.PUTSTATIC ? "<clinit>" : "<init>");
          pool.resolve(new Member(write.owner, write.name, write.desc)).stream()
              .filter(field -> !initialising || !field.owner().equals(type.name))
              .forEach(reassigned::add);
        }
      }
      methodsWithLocks += locks ? 1 : 0;
    }
  }

  private static ClassNode parse(byte[] bytes, int flags) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, flags);
    return type;
  }
}
