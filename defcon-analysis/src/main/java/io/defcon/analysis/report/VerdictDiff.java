package io.defcon.analysis.report;

import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.policy.Verdicts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** What changed between two verdict files. It needs neither of their JDKs. */
public final class VerdictDiff {
  private VerdictDiff() {}

  /**
   * A line for each class and member whose standing differs. Call paths and reasons do not count.
   */
  public static List<String> between(Verdicts before, Verdicts after) {
    List<String> lines = new ArrayList<>();
    SortedSet<String> types = new TreeSet<>(before.classes());
    types.addAll(after.classes());
    for (String type : types) {
      String name = type.replace('/', '.');
      note(lines, name, standing(before, type), standing(after, type));
      Map<String, Verdict> old = before.lists(type) ? before.members(type) : Map.of();
      Map<String, Verdict> now = after.lists(type) ? after.members(type) : Map.of();
      SortedSet<String> members = new TreeSet<>(old.keySet());
      members.addAll(now.keySet());
      for (String member : members) {
        // Where one file has a bare name and the other its overloads, the overloads are compared.
        boolean spelledOut =
            !member.matches(".*[(:].*") && (isSpelledOut(old, member) || isSpelledOut(now, member));
        if (!spelledOut) {
          note(lines, name + "#" + member, standing(old, member), standing(now, member));
        } else if (old.containsKey(member) != now.containsKey(member)
            && !hasStricter(old, member)
            && !hasStricter(now, member)) {
          note(
              lines,
              name + "#" + member + " (other overloads)",
              standing(old, member),
              standing(now, member));
        }
      }
    }
    return lines;
  }

  private static boolean isSpelledOut(Map<String, Verdict> members, String name) {
    return members.keySet().stream().anyMatch(key -> !key.equals(name) && nameOf(key).equals(name));
  }

  private static boolean hasStricter(Map<String, Verdict> members, String name) {
    return members.entrySet().stream()
        .anyMatch(
            entry ->
                nameOf(entry.getKey()).equals(name)
                    && entry.getValue().kind() != Verdict.Kind.ALLOW);
  }

  private static String nameOf(String signature) {
    return signature.replaceFirst("[(:].*", "");
  }

  private static String standing(Verdicts verdicts, String type) {
    return verdicts.isExtendable(type)
        ? "extendable"
        : verdicts.lists(type) ? "listed" : "unlisted";
  }

  private static String standing(Map<String, Verdict> members, String member) {
    Verdict verdict = members.getOrDefault(member, members.get(nameOf(member)));
    return verdict == null ? "unlisted" : verdict.kind().name().toLowerCase(Locale.ROOT);
  }

  private static void note(List<String> lines, String what, String before, String after) {
    if (!before.equals(after)) {
      lines.add(what + ": " + before + " -> " + after);
    }
  }
}
