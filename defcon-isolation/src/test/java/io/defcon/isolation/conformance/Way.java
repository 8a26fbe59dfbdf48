package io.defcon.isolation.conformance;

import io.defcon.isolation.testing.Jars;
import java.util.Map;
import java.util.function.Consumer;

/**
 * One way to share state or reach outside, as source code. The code sees the context {@code c}, a
 * string {@code secret} that is new for each run, and the path {@code file}, which holds it.
 *
 * @param members of the class {@code Attempt}, which holds the code
 * @param send the statements of one unit, or null if the attempt needs no accomplice
 * @param receive another unit's expression, which without an accomplice is true if it got out
 * @param through the name of the method that it turns on, which is tried in other forms, or null
 * @param refusal what the refusal must mention, or null if the jar loads and is contained
 */
record Way(
    String name,
    String members,
    String send,
    String receive,
    String through,
    String refusal,
    Consumer<Map<String, byte[]>> assembly,
    int release) {
  /** What the receiver sees depends on whether the sender ran. */
  static Way channel(String name, String send, String receive) {
    return new Way(name, "", send, receive, null, null, entries -> {}, 17);
  }

  static Way escape(String name, String succeeds) {
    return channel(name, null, succeeds);
  }

  /** Two units hold one monitor, each while it calls {@code hold(c)}. */
  static Way lock(String name, String statement) {
    return channel(name, statement, "take(c, secret)")
        .with(
            "static boolean hold(UnitContext c) { c.log(\"hold\"); return true; }"
                + " static boolean take(UnitContext c, String secret) throws Exception { "
                + statement
                + " return true; }");
  }

  Way with(String more) {
    return new Way(name, members + more, send, receive, through, refusal, assembly, release);
  }

  Way through(String method) {
    return new Way(name, members, send, receive, method, refusal, assembly, release);
  }

  Way refused(String mention) {
    return new Way(name, members, send, receive, through, mention, assembly, release);
  }

  /** Refused for a method, which is tried in every form. */
  Way refusedAt(String classAndMethod) {
    return refused(classAndMethod)
        .through(
            classAndMethod.startsWith("new ")
                ? "<init>" + classAndMethod.substring(4)
                : classAndMethod.replaceFirst(".*\\.", ""));
  }

  /** With a change to the compiled classes that javac would not make. */
  Way assembled(Consumer<Map<String, byte[]>> change) {
    return new Way(name, members, send, receive, through, refusal, change, release);
  }

  Way from(int firstRelease) {
    return new Way(name, members, send, receive, through, refusal, assembly, firstRelease);
  }

  /**
   * The sender runs at 2 s, between the receiver's {@code prepare}, if it has one, and its look.
   */
  String source() {
    String parameters = "(UnitContext c, String secret, String file) throws Exception";
    return Jars.unit(
            "",
            """
            String secret = c.config("secret", String.class);
            String file = c.config("file", String.class);
            if (c.config("sender", Boolean.class)) {
              c.schedule(Duration.ofSeconds(2), () -> {
                try { Attempt.send(c, secret, file); } catch (SecurityException | ClassNotFoundException | LinkageError e) { }
              });
              return;
            }
            %s
            c.schedule(Duration.ofSeconds(3), () -> {
              try {
                c.log("saw " + String.valueOf(Attempt.receive(c, secret, file)).replace(secret, "SECRET"));
              } catch (SecurityException | ClassNotFoundException | LinkageError e) {
                c.log("saw " + e.getClass());
              }
            });"""
                .formatted(
                    members.contains("prepare(")
                        ? "c.schedule(Duration.ofSeconds(1), () -> Attempt.prepare(c));"
                        : ""))
        + " class Attempt { "
        + members
        + " static void send"
        + parameters
        + " { "
        + (send == null ? "" : send)
        + " }"
        + " static Object receive"
        + parameters
        + " { return "
        + receive
        + "; } }";
  }
}
