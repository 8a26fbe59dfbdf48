package io.defcon.internal.flow;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;

import io.defcon.Label;
import io.defcon.Tag;
import java.util.List;

/**
 * A unit's two labels, and the rules for those that a new unit starts with.
 *
 * @param in what it may read
 * @param out what it writes at
 */
public record Labels(Label in, Label out) {
  /**
   * The host is trusted, but only an explicit declassification leaves secrecy out of the output.
   */
  public static Labels deployed(Label input, Label output, List<Tag> declassified) {
    Label out = Label.of(output.join(input).secrecy(), output.integrity());
    return new Labels(input, out.minusSecrecy(declassified.toArray(new Tag[0])));
  }

  /**
   * A child reads the secrets that its parent both reads and is bound by. A tag of the parent's
   * output alone binds the child too, but must not become one that it reads.
   */
  Labels child(Label input, Label output) {
    Label childIn =
        input.plusSecrecy(
            out.secrecy().stream().filter(in.secrecy()::contains).toArray(Tag[]::new));
    return new Labels(childIn, output.join(childIn).join(out));
  }

  /** A managed instance reads, and is bound by, the secrecy that its event adds. */
  public Labels instance(Label added) {
    return new Labels(raise(in, added), raise(out, added));
  }

  /** A label with the secrecy of another besides its own. */
  static Label raise(Label label, Label added) {
    return API.secrecy(added) instanceof Tag only
        ? label.plusSecrecy(only)
        : label.plusSecrecy(added.secrecy().toArray(new Tag[0]));
  }
}
