package io.defcon.isolation.conformance;

import java.util.List;

/** The name of a lambda's class does not show how many others have been made. */
class LambdaNamesTest extends Conformance {
  private static final String MEMBERS =
      """
      static Object fresh() { return (Runnable) () -> {}; }
      static Throwable miscast() {
        try { return (Throwable) fresh(); } catch (ClassCastException e) { return e; }
      }
      static Object trace(Throwable thrown) {
        java.io.StringWriter text = new java.io.StringWriter();
        thrown.printStackTrace(new java.io.PrintWriter(text, true));
        return text.toString().lines().findFirst().get();
      }
      """;

  /** Each look is at a newly loaded jar, so a name with a number in it differs. */
  private static Way way(String expression) {
    return Way.channel(expression, "fresh();", expression).with(MEMBERS);
  }

  @Override
  List<Way> ways() {
    return List.of(
        way("fresh().getClass().getName()").through("getName"),
        way("fresh().getClass().getSimpleName()"),
        way("fresh().getClass().getTypeName()"),
        way("fresh().getClass().toString()"),
        way("List.of(fresh().getClass())"),
        way("\"\" + fresh()"),
        way("miscast().getMessage().split(\" \")[1]").through("getMessage"),
        way("new RuntimeException(miscast()).toString().split(\" \")[3]"),
        way("trace(miscast()).toString().split(\" \")[2]"));
  }
}
