package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.runtime.ZoneNames;
import io.defcon.isolation.internal.verify.Instructions;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Has {@link ZoneNames} see each locale that is given to something which can name a zone. */
final class ZoneNameCalls {
  private static final String LOCALE = "Ljava/util/Locale;";
  private static final String NAMES = Type.getInternalName(ZoneNames.class);
  private static final Member SETTLED = new Member(NAMES, "settled", "(" + LOCALE + ")" + LOCALE);
  private static final Member BEFORE_FORMAT =
      new Member(NAMES, "beforeFormat", "(" + LOCALE + "Ljava/lang/String;)V");
  private static final String FORMAT_ARGUMENTS =
      "(" + LOCALE + "Ljava/lang/String;[Ljava/lang/Object;)";

  private static final Pattern NAMES_ZONES =
      Pattern.compile(
          "java/time/(Zone\\w+|format/DateTimeFormatter\\w*)|java/text/\\w*(Date|Message)Format\\w*|java/util/(\\w*TimeZone|Formatter)");

  private ZoneNameCalls() {}

  /** Takes an instruction, and the member of the JDK that it leads to. */
  static void add(MethodNode method, AbstractInsnNode step, Member called) {
    if (called.descriptor().startsWith(FORMAT_ARGUMENTS)) {
      Type[] values = {Type.getType(Object[].class)};
      CallArguments.beneath(
          method, step, values, new InsnNode(Opcodes.DUP2), Instructions.call(BEFORE_FORMAT));
    } else if (!called.isField() && NAMES_ZONES.matcher(called.owner()).matches()) {
      int place = List.of(Type.getArgumentTypes(called.descriptor())).indexOf(Type.getType(LOCALE));
      CallArguments.filter(
          method, step, called.descriptor(), place < 0 ? Map.of() : Map.of(place, SETTLED));
    }
  }
}
