package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.verify.ClassPool;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** Writes a class with new stack map frames, and loads no class to work them out. */
public final class FrameWriter extends ClassWriter {
  private final ClassPool pool;

  private FrameWriter(ClassPool pool) {
    super(COMPUTE_FRAMES);
    this.pool = pool;
  }

  /** The class file. A wrong frame can only make the JVM refuse it. */
  public static byte[] write(ClassNode type, ClassPool pool) {
    ClassWriter writer = new FrameWriter(pool);
    type.accept(writer);
    return writer.toByteArray();
  }

  @Override
  protected String getCommonSuperClass(String first, String second) {
    ClassNode one = pool.find(first);
    ClassNode other = pool.find(second);
    if (one == null || other == null) {
      return "java/lang/Object";
    }
    Set<ClassNode> above = pool.superclasses(other);
    return pool.superclasses(one).stream()
        .filter(above::contains)
        .map(type -> type.name)
        .findFirst()
        .orElse("java/lang/Object");
  }
}
