package io.defcon.internal.index;

import io.defcon.Label;
import io.defcon.internal.access.Internals;
import io.defcon.internal.flow.Column;
import io.defcon.internal.flow.Group;
import io.defcon.internal.flow.Parts;
import io.defcon.internal.flow.Reading;
import io.defcon.internal.selector.Relation;
import io.defcon.internal.value.Numbers;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows the branches of an index that an event's parts satisfy. Where a secret part led to a
 * crowded node, only the readers of its rarest tag are taken, so an event for one of 2,000 traders
 * costs what an event for the only one would.
 *
 * <p>Each step gives what it has found. Each {@code secret} is the label of one part on the way,
 * which a match must be able to read.
 */
@SuppressWarnings("ReferenceEquality") // Columns and nodes are known by their identity.
final class Search {
  private final Index index;

  /** How often each node has been visited, once a path has turned out to have several values. */
  private @Nullable IdentityHashMap<Node, Integer> visits;

  Search(Index index) {
    this.index = index;
  }

  /**
   * Most searches go straight down, by one value at each level. Null if that leads nowhere. Any
   * thread.
   */
  static @Nullable Node descend(Node root, Parts state) {
    Node node = root;
    for (Branch way = root.straight; way != null; way = node == null ? null : node.straight) {
      if (state.plainObject(way.name) instanceof String text) {
        node = way.equalTo(text);
        continue;
      }
      double number = state.plainNumber(way.name);
      Spans spans = way.spans;
      if (!(Math.abs(number) < Numbers.EXACT)
          || (spans != null && (!way.isEmpty() || spans.hasOthers()))) {
        break; // It may be another value's double, or lead to several children.
      }
      node = spans == null ? way.equalTo(number) : spans.overlapping(number);
    }
    return node;
  }

  /** Goes on from where {@link #descend} has stopped. */
  @Nullable Group run(Node from, Reading event) {
    return from.simple ? readers(from, event.plainLabel()) : runFully(from, event);
  }

  private @Nullable Group runFully(Node from, Reading event) {
    Label secret = from.via == null ? Label.PUBLIC : event.plainLabel();
    try {
      return visit(from, secret, event);
    } finally {
      visits = null;
    }
  }

  private @Nullable Group visit(@Nullable Node node, Label secret, Reading event) {
    // Another version of a part leads here under another label. The second visit assumes none, so
    // a third can add nothing, and many versions cannot multiply the work.
    int visit = node == null || visits == null ? 1 : visits.merge(node, 1, Integer::sum);
    if (node == null || visit > 2) {
      return null;
    }
    Label known = visit == 1 ? secret : Label.PUBLIC;
    Group found = Group.union(node.unlabelled, readers(node, known));
    if (node.few != null) {
      for (Branch branch : node.few) {
        found =
            event.mayHave(branch.marks) ? Group.union(found, follow(branch, known, event)) : found;
      }
    } else if (node.byName != null) {
      found = Group.union(found, followByName(node.byName, known, event));
    }
    return found;
  }

  private @Nullable Group readers(Node node, Label secret) {
    if (!node.crowded || Internals.secrecy(secret) == null) {
      return node.labelled;
    }
    Audience few = Audience.fewest(index, secret);
    if (few == null) {
      return null;
    }
    return few.size <= Node.FEW || few.size < node.size()
        ? few.subscriptionsAt(node)
        : node.labelled;
  }

  private @Nullable Group followByName(
      Map<String, List<Branch>> byName, Label known, Reading event) {
    Group found = null;
    for (Column column : event.columns()) {
      String name = event.name(column);
      List<Branch> branches = byName.get(name);
      for (int i = 0; branches != null && i < branches.size() && event.find(name) == column; i++) {
        found = Group.union(found, follow(branches.get(i), known, event));
      }
    }
    return found;
  }

  private @Nullable Group follow(Branch branch, Label known, Reading event) {
    Object plain = branch.isDotted ? null : event.state().plainObject(branch.name);
    if (plain != null) {
      return followValue(branch, plain, moreSecret(event.plainLabel(), known), event);
    }
    Column column = event.find(branch.name);
    if (branch.isDotted || (column != null && column.nextVersion() != null)) {
      return followVersions(branch, known, event);
    } else if (column == null) {
      return null;
    }
    Label secret = moreSecret(event.label(column), known);
    return event.isUnboxed(column)
        ? followNumber(branch, event.number(column), secret, event)
        : followValue(branch, event.value(column), secret, event);
  }

  private @Nullable Group followVersions(Branch branch, Label known, Reading event) {
    Group found = null;
    int numbers = 0;
    int values = 0;
    for (String name : branch.names()) {
      for (Column column = event.find(name); column != null; column = column.nextVersion()) {
        Object value =
            name.equals(branch.name)
                ? event.value(column)
                : branch.path.inside(event.value(column));
        if (value == null) {
          continue;
        } else if (++values > 1 && visits == null) {
          visits = new IdentityHashMap<>();
        }
        found =
            Group.union(
                found, followValue(branch, value, moreSecret(event.label(column), known), event));
        if (value instanceof Number && ++numbers == 2 && branch.spans != null) {
          found = Group.union(found, visitAll(branch.spans.withTwoBounds(), known, event));
        }
      }
    }
    return found;
  }

  private @Nullable Group followValue(Branch branch, Object value, Label secret, Reading event) {
    if (value instanceof Number number) {
      if (!branch.isEmpty() && !Relation.hasExactKey(number)) {
        event.doubt();
      }
      return followNumber(branch, Numbers.approximate(number), secret, event);
    }
    Node equal =
        value instanceof String text
            ? branch.equalTo(text)
            : branch.isEmpty() ? null : branch.equalTo(value);
    return branch.anyValue == null
        ? visit(equal, secret, event)
        : Group.union(visit(branch.anyValue, secret, event), visit(equal, secret, event));
  }

  private @Nullable Group followNumber(Branch branch, double number, Label secret, Reading event) {
    Group found = branch.anyValue == null ? null : visit(branch.anyValue, secret, event);
    Node equal = branch.isEmpty() ? null : branch.equalTo(number);
    if (equal != null) {
      if (!(Math.abs(number) < Numbers.EXACT)) {
        event.doubt(); // Several longs are that double.
      }
      found = Group.union(found, visit(equal, secret, event));
    }
    Spans spans = branch.spans;
    if (spans == null) {
      return found;
    }
    found = Group.union(found, visit(spans.overlapping(number), secret, event));
    return spans.hasOthers()
        ? Group.union(found, visitAll(spans.holding(number), secret, event))
        : found;
  }

  private @Nullable Group visitAll(List<Node> nodes, Label secret, Reading event) {
    Group found = null;
    for (Node node : nodes) {
      found = Group.union(found, visit(node, secret, event));
    }
    return found;
  }

  private static Label moreSecret(Label part, Label known) {
    return Internals.secrecy(known) == null
            || (part != known && part.secrecy().size() > known.secrecy().size())
        ? part
        : known;
  }
}
