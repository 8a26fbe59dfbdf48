package io.defcon.isolation.internal.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdicts;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.EnumRule;
import io.defcon.isolation.internal.verify.ReferenceVerdicts;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

class FailClosedTest {
  @Test
  void anInterceptedMemberThatTheAspectDoesNotServeIsAnError() {
    assertThatThrownBy(
            () -> new CallSites(List.of(new Member("java/lang/System", "gc", "()V"))).classFile())
        .hasMessageContaining("not woven into gc");
  }

  static final class WithStatic {
    static int count;
  }

  interface Plain {
    default void f() {}
  }

  static final class WithLock {
    synchronized void f() {}
  }

  interface WithRandom {
    default double f() {
      return Math.random();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "WithStatic, a static field",
    "WithLock, a lock",
    "WithRandom, java.lang.Math.random",
    "Plain, a method with no stop check"
  })
  void theScanCatchesAClassThatWasNotRewritten(String name, String leftover) throws IOException {
    ClassPool pool = new ClassPool(Map.of(), Map.of());
    ReferenceVerdicts references =
        new ReferenceVerdicts(
            pool, Verdicts.shipped(Runtime.version().feature()).orElseThrow(), Map.of());
    OutputScan scan =
        new OutputScan(pool, references, new CallSites(List.of()), new EnumRule(pool, references));
    try (InputStream in = getClass().getResourceAsStream("FailClosedTest$" + name + ".class")) {
      ClassNode type = new ClassNode();
      new ClassReader(in).accept(type, 0);
      type.methods.removeIf(method -> method.name.equals("<init>"));
      byte[] bytes = FrameWriter.write(type, pool);
      assertThatThrownBy(() -> scan.scan(bytes)).hasMessageContaining("still has " + leftover);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "java/lang/String, getBytes, (Ljava/nio/charset/Charset;)[B, true",
    "java/lang/String, <init>, ([BLjava/lang/String;)V, true",
    "java/lang/String, format, (Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/String;, true",
    "java/text/DateFormatSymbols, getMonths, ()[Ljava/lang/String;, true",
    "java/time/DayOfWeek, getDisplayName, (Ljava/time/format/TextStyle;Ljava/util/Locale;)Ljava/lang/String;, true",
    "java/util/ArrayList, size, ()I, false"
  })
  void theStackIsCheckedBeforeACallThatMayLoadData(
      String owner, String name, String descriptor, boolean checked) {
    MethodNode method = new MethodNode(0, "f", "()V", null, null);
    method.visitMethodInsn(Opcodes.INVOKEVIRTUAL, owner, name, descriptor, false);
    Metering.add(method, new ClassPool(Map.of(), Map.of()));
    assertThat(
            method.instructions.getLast().getPrevious() instanceof MethodInsnNode call
                && call.name.equals("reserve"))
        .isEqualTo(checked);
  }
}
