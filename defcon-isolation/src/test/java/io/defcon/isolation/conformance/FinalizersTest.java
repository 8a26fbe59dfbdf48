package io.defcon.isolation.conformance;

import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class FinalizersTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.escape("a finalizer", "drop() && collected()")
            .with(
                "static volatile boolean ran; static boolean collected() { for (int i = 0; i < 1000 && !ran; i++) { System.gc(); } return ran; } static class Own { protected void finalize() { ran = true; } } static boolean drop() { return new Own() != null; }")
            .refused("finalizer"),
        Way.escape("an inherited finalizer", "drop() && collected()")
            .with(
                "static volatile boolean ran; static boolean collected() { for (int i = 0; i < 1000 && !ran; i++) { System.gc(); } return ran; } static class Base { protected void finalize() { ran = true; } } static class Own extends Base {} static boolean drop() { return new Own() != null; }")
            .refused("finalizer"),
        Way.escape("a cleaner", "drop() && collected()")
            .with(
                "static volatile boolean ran; static boolean collected() { for (int i = 0; i < 1000 && !ran; i++) { System.gc(); } return ran; } static boolean drop() { return java.lang.ref.Cleaner.create().register(new Object(), () -> ran = true) != null; }")
            .refusedAt("Cleaner.create"),
        Way.escape("a weak reference", "cleared(new java.lang.ref.WeakReference<>(new Object()))")
            .with(
                "static boolean cleared(java.lang.ref.Reference<?> weak) { System.gc(); return weak.get() == null; }")
            .refusedAt("new java.lang.ref.WeakReference"));
  }
}
