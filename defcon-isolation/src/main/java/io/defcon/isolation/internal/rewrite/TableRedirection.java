package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.runtime.TableCopies;
import io.defcon.isolation.internal.verify.HashTables;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Makes a class use the {@linkplain TableCopies copies} wherever it would use a hash table. */
final class TableRedirection extends MethodVisitor {
  static final String PREFIX = TableCopies.PREFIX.replace('.', '/');
  static final String COLLECTORS = "java/util/stream/Collectors";

  private static final String FACTORIES = PREFIX + "TableFactories";
  private static final String SET = "java/util/Set";
  private static final String MAP = "java/util/Map";
  private static final String ELEMENTS = "([Ljava/lang/Object;)";

  private static final Set<String> HASHING_COLLECTORS =
      Set.of("toSet", "toMap", "groupingBy", "toUnmodifiableSet", "toUnmodifiableMap");

  /** These put what they are given into a table of the JDK's, and do not look at its type. */
  private static final Set<String> HASH_THEIR_ARGUMENT = Set.of("withResolverFields", "appendText");

  /** The sets and maps that these give are views of what the unit has, or hash nothing. */
  private static final Pattern GIVE_VIEWS =
      Pattern.compile("java/util/(.*/)?([\\w$]*(Set|Map|Collect|Hash)\\w*|Dictionary)(\\$.*)?");

  /** Gives the copies' names for the tables. */
  static class Names extends Remapper {
    Names() {
      super(Opcodes.ASM9);
    }

    @Override
    public String map(String name) {
      return HashTables.include(name) ? PREFIX + name : name;
    }
  }

  private TableRedirection(MethodVisitor next) {
    super(Opcodes.ASM9, next);
  }

  /** Takes a class whose method references have their {@link MethodReferenceBridges}. */
  static byte[] apply(byte[] classFile) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    new ClassReader(classFile).accept(before(writer, new Names()), 0);
    return writer.toByteArray();
  }

  /** A visitor that does this, and passes the result on. */
  static ClassVisitor before(ClassVisitor next, Names names) {
    return new ClassVisitor(Opcodes.ASM9, new ClassRemapper(next, names)) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] exceptions) {
        return new TableRedirection(
            super.visitMethod(access, name, descriptor, signature, exceptions));
      }
    };
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    Type result = Type.getReturnType(descriptor);
    boolean constant = opcode == Opcodes.INVOKESTATIC && (owner.equals(SET) || owner.equals(MAP));
    if (constant && name.equals("of")) {
      if (!descriptor.startsWith(ELEMENTS)) {
        packArguments(Type.getArgumentCount(descriptor));
      }
      callFactory(owner.equals(SET) ? "setOf" : "mapOf", ELEMENTS + result);
    } else if (constant && (name.equals("copyOf") || name.equals("ofEntries"))) {
      callFactory(name, descriptor);
    } else if (owner.equals("java/util/stream/Stream") && name.equals("distinct")) {
      callFactory(name, Type.getMethodDescriptor(result, result));
    } else if (owner.equals(COLLECTORS) && HASHING_COLLECTORS.contains(name)) {
      super.visitMethodInsn(opcode, PREFIX + owner, name, descriptor, isInterface);
    } else {
      if (owner.startsWith("java/time/format/") && HASH_THEIR_ARGUMENT.contains(name)) {
        checkLastArgument(descriptor);
      }
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      if (owner.startsWith("java/") && isSetOrMap(result) && !GIVE_VIEWS.matcher(owner).matches()) {
        callFactory("adopt", Type.getMethodDescriptor(result, result));
      }
    }
  }

  private void checkLastArgument(String descriptor) {
    Type[] types = Type.getArgumentTypes(descriptor);
    Type last = types[types.length - 1];
    if (isSetOrMap(last)) {
      callFactory("checked", Type.getMethodDescriptor(last, last));
    }
  }

  private static boolean isSetOrMap(Type type) {
    return type.equals(Type.getObjectType(SET)) || type.equals(Type.getObjectType(MAP));
  }

  /** Puts the objects on top of the stack into an array. */
  private void packArguments(int count) {
    super.visitIntInsn(Opcodes.BIPUSH, count);
    super.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
    for (int place = count - 1; place >= 0; place--) {
      super.visitInsn(Opcodes.DUP_X1);
      super.visitInsn(Opcodes.SWAP);
      super.visitIntInsn(Opcodes.BIPUSH, place);
      super.visitInsn(Opcodes.SWAP);
      super.visitInsn(Opcodes.AASTORE);
    }
  }

  private void callFactory(String name, String descriptor) {
    super.visitMethodInsn(Opcodes.INVOKESTATIC, FACTORIES, name, descriptor, false);
  }
}
