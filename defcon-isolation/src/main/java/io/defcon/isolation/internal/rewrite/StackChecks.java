package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.verify.Instructions;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Checks that stack is left before a call that may load the JDK's data on first use. If it
 * overflowed in there, that charset, locale or zone would stay broken for the whole JVM. Counting
 * frames is not enough, because a unit can be called back from deep inside the JDK.
 */
final class StackChecks {
  private static final Member RESERVE = Metering.meter("reserve", "()V");

  /** Found in a call's class, name and descriptor. */
  private static final Pattern LOADS_DATA =
      Pattern.compile(
          "java/(text|io|nio/charset|time/(chrono|format|zone))/|java/time/(Zone|temporal/WeekFields)"
              + "|java/util/(Locale|\\w*TimeZone|\\w*Calendar|Date|Currency|Formatter|Scanner|regex/Pattern\\.compile)"
              + "|^java/lang/(Character\\.(getName|codePointOf)|String\\.(format|getBytes|<init>\\(\\[B|to\\w+Case))");

  private StackChecks() {}

  /** Adds a check before the instruction, if it needs one. */
  static void add(MethodNode method, AbstractInsnNode step) {
    if (step instanceof MethodInsnNode call
        && (call.owner.startsWith("java/") || call.owner.equals(CallSites.NAME))
        && LOADS_DATA.matcher(call.owner + "." + call.name + call.desc).find()) {
      method.instructions.insertBefore(step, Instructions.call(RESERVE));
    }
  }
}
