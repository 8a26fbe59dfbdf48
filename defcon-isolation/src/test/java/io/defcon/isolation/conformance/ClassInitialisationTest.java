package io.defcon.isolation.conformance;

import io.defcon.isolation.testing.Jars;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

class ClassInitialisationTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.channel("whether an initialiser has run", "Lazy.touch();", "ranNow()")
            .with(
                "static boolean ran; static class Lazy { static { ran = true; } static void touch() {} } static boolean ranNow() { ran = false; Lazy.touch(); return ran; }")
            .through("touch"),
        Way.channel("what an initialiser saw", "input = secret; new Lazy();", "look()")
            .with(
                "static String input; static class Lazy { static final String SEEN = input; } static String look() { input = null; return Lazy.SEEN; }"),
        Way.channel("a superclass's initialiser", "input = secret; new Sub();", "look()")
            .with(
                "static String input; static class Base { static final String SEEN = input; } static class Sub extends Base {} static String look() { input = null; return Base.SEEN; }"),
        Way.channel(
                "an interface's initialiser, set off by a lambda",
                "input = secret; Lazy lambda = () -> {};",
                "look()")
            .with(
                "static String input; interface Lazy { String SEEN = input; void run(); default void more() {} } static String look() { input = null; return Lazy.SEEN; }"),
        Way.channel("what an enum's constructor saw", "input = secret; E.values();", "look()")
            .with(
                "static String input; enum E { ONE; final String seen = input; } static String look() { input = null; return E.ONE.seen; }"),
        Way.channel("what an enum's static block saw", "input = secret; E.values();", "look()")
            .with(
                "static String input; enum E { ONE; static final String SEEN = input; } static String look() { input = null; return E.SEEN; }"),
        Way.channel("an initialiser that has failed", "fail = true; new Fragile();", "look()")
            .with(
                "static boolean fail; static class Fragile { static { if (fail) throw new IllegalStateException(); } } static boolean look() { fail = false; return new Fragile() != null; }"),
        Way.channel("a value kept by a dynamic constant", "shared().add(secret);", "shared()")
            .with("static List<String> shared() { return new ArrayList<>(); }")
            .refused("computed constant")
            .assembled(ClassInitialisationTest::cacheInConstant),
        Way.channel(
                "a class initialised by name",
                "input = secret; Class.forName(\"acme.Attempt$Lazy\");",
                "look()")
            .with(
                "static String input; static class Lazy { static final String SEEN = input; } static String look() { input = null; return Lazy.SEEN; }")
            .refusedAt("Class.forName"));
  }

  private static void cacheInConstant(Map<String, byte[]> entries) {
    Handle invoke =
        new Handle(
            Opcodes.H_INVOKESTATIC,
            "java/lang/invoke/ConstantBootstraps",
            "invoke",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;Ljava/lang/invoke/MethodHandle;[Ljava/lang/Object;)Ljava/lang/Object;",
            false);
    Handle newList =
        new Handle(Opcodes.H_NEWINVOKESPECIAL, "java/util/ArrayList", "<init>", "()V", false);
    Jars.edit(
        entries,
        "acme/Attempt",
        type -> {
          MethodNode shared = Jars.method(type, "shared");
          shared.instructions.clear();
          shared.visitLdcInsn(new ConstantDynamic("list", "Ljava/util/List;", invoke, newList));
          shared.visitInsn(Opcodes.ARETURN);
        });
  }
}
