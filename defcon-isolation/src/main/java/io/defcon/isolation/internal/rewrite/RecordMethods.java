package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.verify.ClassPool;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes out a record's {@code toString}, {@code hashCode} and {@code equals} as plain code. The
 * JDK's own would draw the thread's identity hashes, and its cache would keep a closed jar loaded.
 */
final class RecordMethods {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type BUILDER = Type.getType(StringBuilder.class);
  private static final Type OBJECTS = Type.getType(Objects.class);
  private static final int HASH_FACTOR = 31;

  private final GeneratorAdapter code;
  private final Type self;
  private final List<Handle> fields;

  private RecordMethods(MethodNode method, Type self, List<Handle> fields) {
    this.code = new GeneratorAdapter(method, method.access, method.name, method.desc);
    this.self = self;
    this.fields = fields;
  }

  /**
   * Changes a verified class in place. Throws if a use is not of the shape that compilers give it.
   */
  static void expand(ClassNode type) {
    for (MethodNode method : List.copyOf(type.methods)) {
      for (AbstractInsnNode step : method.instructions.toArray()) {
        if (step instanceof InvokeDynamicInsnNode site
            && site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods")) {
          MethodNode plain =
              new MethodNode(
                  Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC,
                  ClassPool.GENERATED + type.methods.size(),
                  site.desc,
                  null,
                  null);
          List<Handle> fields = Stream.of(site.bsmArgs).skip(2).map(Handle.class::cast).toList();
          RecordMethods writer = new RecordMethods(plain, (Type) site.bsmArgs[0], fields);
          switch (site.name) {
            case "toString" -> writer.writeToString(((String) site.bsmArgs[1]).split(";", -1));
            case "hashCode" -> writer.writeHashCode();
            case "equals" -> writer.writeEquals();
            default -> throw new IllegalArgumentException("a record has no method " + site.name);
          }
          type.methods.add(plain);
          method.instructions.set(
              site, new MethodInsnNode(Opcodes.INVOKESTATIC, type.name, plain.name, plain.desc));
        }
      }
    }
  }

  private void writeToString(String[] names) {
    code.newInstance(BUILDER);
    code.dup();
    code.invokeConstructor(BUILDER, Method.getMethod("void <init>()"));
    code.push(self);
    code.invokeVirtual(Type.getType(Class.class), Method.getMethod("String getSimpleName()"));
    append(OBJECT);
    append("[");
    for (int i = 0; i < fields.size(); i++) {
      append((i == 0 ? "" : ", ") + names[i] + "=");
      Type type = load(0, fields.get(i));
      append(type.equals(Type.BYTE_TYPE) || type.equals(Type.SHORT_TYPE) ? Type.INT_TYPE : type);
    }
    append("]");
    code.invokeVirtual(BUILDER, Method.getMethod("String toString()"));
    code.returnValue();
  }

  private void append(String text) {
    code.push(text);
    append(Type.getType(String.class));
  }

  private void append(Type type) {
    code.invokeVirtual(BUILDER, new Method("append", BUILDER, new Type[] {type}));
  }

  private void writeHashCode() {
    code.push(0);
    for (Handle field : fields) {
      code.push(HASH_FACTOR);
      code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
      Type type = load(0, field);
      code.invokeStatic(helperOf(type), new Method("hashCode", Type.INT_TYPE, new Type[] {type}));
      code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
    }
    code.returnValue();
  }

  private void writeEquals() {
    org.objectweb.asm.Label same = code.newLabel();
    org.objectweb.asm.Label different = code.newLabel();
    code.loadArgs();
    code.ifCmp(OBJECT, GeneratorAdapter.EQ, same);
    code.loadArg(1);
    code.instanceOf(self);
    code.ifZCmp(GeneratorAdapter.EQ, different);
    for (Handle field : fields) {
      load(0, field);
      Type type = load(1, field);
      boolean object = type.equals(OBJECT);
      code.invokeStatic(
          helperOf(type),
          new Method(
              object ? "equals" : "compare",
              object ? Type.BOOLEAN_TYPE : Type.INT_TYPE,
              new Type[] {type, type}));
      code.ifZCmp(object ? GeneratorAdapter.EQ : GeneratorAdapter.NE, different);
    }
    code.mark(same);
    code.push(true);
    code.returnValue();
    code.mark(different);
    code.push(false);
    code.returnValue();
  }

  /** Pushes a field of one argument. Returns its type if that is primitive, or else Object. */
  private Type load(int argument, Handle field) {
    Type type = Type.getType(field.getDesc());
    code.loadArg(argument);
    code.checkCast(self);
    code.getField(Type.getObjectType(field.getOwner()), field.getName(), type);
    return type.getSort() < Type.ARRAY ? type : OBJECT;
  }

  private static Type helperOf(Type type) {
    if (type.equals(OBJECT)) {
      return OBJECTS;
    }
    return Type.getType(
        MethodType.fromMethodDescriptorString("()" + type, null).wrap().returnType());
  }
}
