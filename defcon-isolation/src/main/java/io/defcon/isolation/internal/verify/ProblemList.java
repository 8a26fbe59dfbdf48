package io.defcon.isolation.internal.verify;

import io.defcon.internal.sandbox.SafeText;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;

/** The reasons why code is refused, each as one line of text. */
public final class ProblemList {
  /** One problem. The source file and line are those of a class, if it names them. */
  public record Entry(
      String subject, @Nullable String source, int line, String reason, String instead) {
    @Override
    public String toString() {
      String place = source == null ? "" : " (" + source + (line > 0 ? ":" + line : "") + ")";
      return SafeText.oneLine(subject + place + ": " + reason + "; " + instead);
    }
  }

  private final Set<Entry> entries = new LinkedHashSet<>();

  /** Notes a problem with a file. */
  public void add(Object where, String reason, String instead) {
    entries.add(new Entry(where.toString(), null, 0, reason, instead));
  }

  /** Notes a problem in a class, at a source line if that is above 0. */
  public void add(ClassNode type, int line, String reason, String instead) {
    entries.add(
        new Entry(
            dotted(type.name),
            type.sourceFile,
            type.sourceFile == null ? 0 : line,
            reason,
            instead));
  }

  /** Whether there are none. */
  public boolean isEmpty() {
    return entries.isEmpty();
  }

  /** All of them, in the order found. */
  public List<Entry> entries() {
    return List.copyOf(entries);
  }

  /** The same as text. */
  public List<String> all() {
    return entries.stream().map(Entry::toString).toList();
  }

  /** A class's name as source code writes it. */
  public static String dotted(String internalName) {
    return internalName.replace('/', '.');
  }
}
