package io.defcon.isolation.internal.load;

import io.defcon.Unit;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.ProblemList;
import io.defcon.isolation.internal.verify.SharedTypes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;

/** Defines the shared types in a JVM that has none of the host's code. */
final class SharedTypeLoader extends ClassLoader {
  private final Map<String, byte[]> classFiles;

  SharedTypeLoader(Map<String, byte[]> classFiles) {
    super("defcon-shared", Unit.class.getClassLoader());
    this.classFiles = classFiles;
  }

  /**
   * By binary name: the types, their helpers, and an empty shell of each class that encloses one,
   * which the JVM asks for to print a record or to reach a private member.
   */
  static Map<String, byte[]> classFiles(Collection<Class<?>> shared) {
    Map<String, byte[]> files = new HashMap<>();
    for (Class<?> type : shared) {
      ClassLoader loader = type.getClassLoader();
      if (loader == null
          || loader == getPlatformClassLoader()
          || ClassPool.isApi(Type.getInternalName(type))) {
        continue;
      }
      byte[] file = read(type, Type.getInternalName(type));
      files.put(type.getName(), file);
      for (InnerClassNode inner : outline(file).innerClasses) {
        if (SharedTypes.isHelper(inner)) {
          files.put(ProblemList.dotted(inner.name), read(type, inner.name));
        }
      }
      for (Class<?> outer = type.getEnclosingClass();
          outer != null;
          outer = outer.getEnclosingClass()) {
        files.putIfAbsent(
            outer.getName(), shell(outline(read(outer, Type.getInternalName(outer)))));
      }
    }
    return files;
  }

  private static byte[] read(Class<?> neighbour, String name) {
    try (InputStream in = neighbour.getResourceAsStream("/" + name + ".class")) {
      if (in == null) {
        throw new IOException("there is no such resource");
      }
      return in.readAllBytes();
    } catch (IOException e) {
      throw new IllegalStateException(
          "The class file of "
              + ProblemList.dotted(name)
              + " cannot be read. Share types from a jar or a folder.",
          e);
    }
  }

  private static ClassNode outline(byte[] file) {
    ClassNode node = new ClassNode();
    new ClassReader(file).accept(node, ClassReader.SKIP_CODE);
    return node;
  }

  private static byte[] shell(ClassNode outer) {
    ClassNode shell = new ClassNode();
    shell.visit(
        outer.version,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL,
        outer.name,
        null,
        "java/lang/Object",
        null);
    shell.innerClasses = outer.innerClasses;
    shell.nestHostClass = outer.nestHostClass;
    shell.nestMembers = outer.nestMembers;
    ClassWriter writer = new ClassWriter(0);
    shell.accept(writer);
    return writer.toByteArray();
  }

  /** Its own first, since a host that is one jar has put its classes on this JVM's path too. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    byte[] bytes = classFiles.get(name);
    if (bytes == null) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> defined = findLoadedClass(name);
      return defined != null ? defined : defineClass(name, bytes, 0, bytes.length);
    }
  }
}
