package io.defcon.isolation.conformance;

import java.util.List;

/**
 * No unit can tell one NaN from another. Which of two an operation gives depends on whether the JIT
 * has compiled it, and so on what the jar's other units have run.
 */
class NanBitsTest extends Conformance {
  private static final String MEMBERS =
      """
      static double odd() { return Double.longBitsToDouble(0xfff8000000000002L); }
      static float oddFloat() { return Float.intBitsToFloat(0xffc00002); }
      static boolean shows(Consumer<java.nio.ByteBuffer> write) {
        java.nio.ByteBuffer bytes = java.nio.ByteBuffer.allocate(32);
        write.accept(bytes);
        if (bytes.get(8) == 0) throw new IllegalStateException("nothing was written");
        return bytes.get(8) < 0;
      }
      """;

  private static Way way(String showsSign) {
    return Way.escape(showsSign, showsSign).with(MEMBERS);
  }

  @Override
  List<Way> ways() {
    return List.of(
        way("Double.doubleToRawLongBits(odd()) < 0").through("doubleToRawLongBits"),
        way("Float.floatToRawIntBits(oddFloat()) < 0"),
        way("Float.floatToFloat16(oddFloat()) < 0").from(21),
        way("Math.copySign(1, odd()) < 0"),
        way("shows(b -> b.putDouble(8, odd()))"),
        way("shows(b -> b.position(8).putFloat(oddFloat()))"),
        way("shows(b -> b.asDoubleBuffer().put(0).put(odd()))"),
        way("shows(b -> b.asDoubleBuffer().put(0).put(new double[] {odd()}))"),
        way("shows(b -> b.asDoubleBuffer().put(1, new double[] {odd()}))"),
        way("shows(b -> b.asFloatBuffer().put(1, new float[] {0, 0, oddFloat()}, 1, 2))"),
        way(
            "shows(b -> b.asDoubleBuffer().put(java.nio.DoubleBuffer.wrap(new double[] {0, odd()})))"),
        way(
            "shows(b -> b.asDoubleBuffer().put(1, java.nio.DoubleBuffer.wrap(new double[] {odd()}), 0, 1))"));
  }
}
