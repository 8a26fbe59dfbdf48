package io.defcon.isolation.internal.rewrite;

import static io.defcon.isolation.internal.rewrite.TableRedirection.COLLECTORS;
import static io.defcon.isolation.internal.rewrite.TableRedirection.PREFIX;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.runtime.Identities;
import io.defcon.isolation.internal.runtime.ObjectMethods;
import io.defcon.isolation.internal.runtime.TableCopies;
import io.defcon.isolation.internal.verify.Instructions;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes the {@linkplain TableCopies copies} from the running JDK's class files, so that they behave
 * as its tables do, down to the order of ordinary keys.
 */
public final class TableCopier {
  private static final String ABSTRACT_MAP = "java/util/AbstractMap";
  private static final String MAP_BASE = PREFIX + "MapBase";
  private static final String UNSAFE = "jdk/internal/misc/Unsafe";
  private static final String HASHES = "(Ljava/lang/Object;)I";

  /** What the aspect would serve in a unit's own code. */
  private static final Map<Member, Member> SERVED =
      Map.of(
          Instructions.HASH_CODE,
          new Member(Type.getInternalName(ObjectMethods.class), "hash", HASHES),
          new Member("java/util/Objects", "hashCode", HASHES),
          new Member(Type.getInternalName(ObjectMethods.class), "hashOrZero", HASHES),
          new Member("java/lang/System", "identityHashCode", HASHES),
          new Member(Type.getInternalName(Identities.class), "identityHash", HASHES));

  private static final class NamesInCopies extends TableRedirection.Names {
    @Override
    public String map(String name) {
      if (name.equals(UNSAFE)) {
        return PREFIX + "PlainAccess";
      }
      return name.startsWith(COLLECTORS) || name.equals("java/util/concurrent/Helpers")
          ? PREFIX + name
          : super.map(name);
    }
  }

  private TableCopier() {}

  /** Takes one of the JDK's classes, or a helper of the copies. */
  public static byte[] copy(byte[] original) {
    ClassNode type = new ClassNode();
    new ClassReader(original).accept(type, 0);
    boolean rebased = ABSTRACT_MAP.equals(type.superName) && !type.name.equals(MAP_BASE);
    if (rebased) {
      type.superName = MAP_BASE;
    }
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode step : method.instructions.toArray()) {
        if (step instanceof MethodInsnNode call) {
          call.owner = rebased && call.owner.equals(ABSTRACT_MAP) ? MAP_BASE : call.owner;
          rewrite(method, call);
        }
      }
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(TableRedirection.before(writer, new NamesInCopies()));
    return writer.toByteArray();
  }

  private static void rewrite(MethodNode method, MethodInsnNode call) {
    InsnList code = method.instructions;
    Member called = new Member(call.owner, call.name, call.desc);
    Member served = SERVED.get(called);
    if (served != null) {
      code.set(call, Instructions.call(served));
    } else if (call.owner.equals(UNSAFE) && call.name.equals("arrayBaseOffset")) {
      // It gives an int on some JDKs and a long on others.
      code.insertBefore(call, new InsnNode(Opcodes.POP2));
      code.set(call, new InsnNode(call.desc.endsWith("J") ? Opcodes.LCONST_0 : Opcodes.ICONST_0));
    } else if (call.name.startsWith("synchronized") && Type.getArgumentCount(call.desc) == 2) {
      // Only the JDK may give a wrapper another object's lock, and a unit needs none.
      code.insertBefore(call, new InsnNode(Opcodes.POP));
      call.desc = call.desc.replace("Ljava/lang/Object;", "");
    } else {
      ObjectMethodCalls.add(method, call, called);
    }
  }
}
