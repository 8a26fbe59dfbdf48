package io.defcon.isolation.internal.rewrite;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdicts;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.Judge;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.Type;

class FailClosedTest {
  @Test
  void anInterceptedMemberThatTheAspectDoesNotServeIsAnError() {
    assertThatThrownBy(() -> new CallSites(List.of(new Member("java/lang/System", "gc", "()V"))))
        .hasMessageContaining("not woven into gc");
  }

  static final class WithStatic {
    static int count;
  }

  static final class WithLock {
    synchronized void f() {}
  }

  static final class WithRandom {
    double f() {
      return Math.random();
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {WithStatic.class, WithLock.class, WithRandom.class})
  void theScanCatchesAClassThatWasNotRewritten(Class<?> type) throws IOException {
    OutputScan scan =
        new OutputScan(
            new Judge(new ClassPool(Map.of(), Map.of()), Verdicts.shipped()),
            CallSites.shipped(),
            Set.of());
    try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
      byte[] bytes = in.readAllBytes();
      assertThatThrownBy(() -> scan.scan(bytes)).hasMessageContaining("still has");
    }
  }
}
