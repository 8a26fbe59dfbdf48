package io.defcon.isolation.internal.verify;

import io.defcon.internal.spi.Text;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.ClassNode;

/** The reasons why code is refused, each as one line of text. */
public final class Problems {
  private final Set<String> lines = new LinkedHashSet<>();

  /** Notes a problem with a file. */
  public void add(Object where, String reason, String instead) {
    lines.add(Text.oneLine(where + ": " + reason + "; " + instead));
  }

  /** Notes a problem in a class, at a source line if that is above 0. */
  public void add(ClassNode type, int line, String reason, String instead) {
    String source =
        type.sourceFile == null ? "" : " (" + type.sourceFile + (line > 0 ? ":" + line : "") + ")";
    add(dotted(type.name) + source, reason, instead);
  }

  /** Whether there are none. */
  public boolean isEmpty() {
    return lines.isEmpty();
  }

  /** All of them, in the order found. */
  public List<String> all() {
    return List.copyOf(lines);
  }

  /** A class's name as source code writes it. */
  public static String dotted(String internalName) {
    return internalName.replace('/', '.');
  }
}
