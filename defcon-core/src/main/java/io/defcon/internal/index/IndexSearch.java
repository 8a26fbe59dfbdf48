package io.defcon.internal.index;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;

import io.defcon.Label;
import io.defcon.internal.filter.Relation;
import io.defcon.internal.flow.Column;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.IndexReading;
import io.defcon.internal.flow.SubscriberGroup;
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
final class IndexSearch {
  private final Index index;

  /** How often each node has been visited, once a path has turned out to have several values. */
  private @Nullable IdentityHashMap<IndexNode, Integer> visits;

  IndexSearch(Index index) {
    this.index = index;
  }

  /**
   * Most searches go straight down, by one value at each level. Null if that leads nowhere. Any
   * thread.
   */
  static @Nullable IndexNode descend(IndexNode root, EventParts state) {
    IndexNode node = root;
    for (IndexBranch way = root.straight; way != null; way = node == null ? null : node.straight) {
      if (state.plainObject(way.name) instanceof String text) {
        node = way.equalTo(text);
        continue;
      }
      double number = state.plainNumber(way.name);
      SpanIndex spans = way.spans;
      if (!(Math.abs(number) < Numbers.EXACT)
          || (spans != null && (!way.isEmpty() || spans.hasOthers()))) {
        break; // It may be another value's double, or lead to several children.
      }
      node = spans == null ? way.equalTo(number) : spans.overlapping(number);
    }
    return node;
  }

  /** Goes on from where {@link #descend} has stopped. */
  @Nullable SubscriberGroup run(IndexNode from, IndexReading event) {
    return from.simple ? readers(from, event.plainLabel()) : runFully(from, event);
  }

  private @Nullable SubscriberGroup runFully(IndexNode from, IndexReading event) {
    Label secret = from.via == null ? Label.PUBLIC : event.plainLabel();
    try {
      return visit(from, secret, event);
    } finally {
      visits = null;
    }
  }

  private @Nullable SubscriberGroup visit(
      @Nullable IndexNode node, Label secret, IndexReading event) {
    // Another version of a part leads here under another label. The second visit assumes none, so
    // a third can add nothing, and many versions cannot multiply the work.
    int visit = node == null || visits == null ? 1 : visits.merge(node, 1, Integer::sum);
    if (node == null || visit > 2) {
      return null;
    }
    Label known = visit == 1 ? secret : Label.PUBLIC;
    SubscriberGroup found = SubscriberGroup.union(node.unlabelled, readers(node, known));
    if (node.few != null) {
      for (IndexBranch branch : node.few) {
        found =
            event.mayHave(branch.marks)
                ? SubscriberGroup.union(found, follow(branch, known, event))
                : found;
      }
    } else if (node.byName != null) {
      found = SubscriberGroup.union(found, followByName(node.byName, known, event));
    }
    return found;
  }

  private @Nullable SubscriberGroup readers(IndexNode node, Label secret) {
    if (!node.crowded || API.secrecy(secret) == null) {
      return node.labelled;
    }
    TagReaders few = TagReaders.fewest(index, secret);
    if (few == null) {
      return null;
    }
    return few.size <= IndexNode.FEW || few.size < node.size()
        ? few.subscriptionsAt(node)
        : node.labelled;
  }

  private @Nullable SubscriberGroup followByName(
      Map<String, List<IndexBranch>> byName, Label known, IndexReading event) {
    SubscriberGroup found = null;
    for (Column column : event.columns()) {
      String name = event.name(column);
      List<IndexBranch> branches = byName.get(name);
      for (int i = 0; branches != null && i < branches.size() && event.find(name) == column; i++) {
        found = SubscriberGroup.union(found, follow(branches.get(i), known, event));
      }
    }
    return found;
  }

  private @Nullable SubscriberGroup follow(IndexBranch branch, Label known, IndexReading event) {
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

  private @Nullable SubscriberGroup followVersions(
      IndexBranch branch, Label known, IndexReading event) {
    SubscriberGroup found = null;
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
            SubscriberGroup.union(
                found, followValue(branch, value, moreSecret(event.label(column), known), event));
        if (value instanceof Number && ++numbers == 2 && branch.spans != null) {
          found =
              SubscriberGroup.union(found, visitAll(branch.spans.withTwoBounds(), known, event));
        }
      }
    }
    return found;
  }

  private @Nullable SubscriberGroup followValue(
      IndexBranch branch, Object value, Label secret, IndexReading event) {
    if (value instanceof Number number) {
      if (!branch.isEmpty() && !Relation.hasExactKey(number)) {
        event.doubt();
      }
      return followNumber(branch, Numbers.approximate(number), secret, event);
    }
    IndexNode equal =
        value instanceof String text
            ? branch.equalTo(text)
            : branch.isEmpty() ? null : branch.equalTo(value);
    return branch.anyValue == null
        ? visit(equal, secret, event)
        : SubscriberGroup.union(visit(branch.anyValue, secret, event), visit(equal, secret, event));
  }

  private @Nullable SubscriberGroup followNumber(
      IndexBranch branch, double number, Label secret, IndexReading event) {
    SubscriberGroup found = branch.anyValue == null ? null : visit(branch.anyValue, secret, event);
    IndexNode equal = branch.isEmpty() ? null : branch.equalTo(number);
    if (equal != null) {
      if (!(Math.abs(number) < Numbers.EXACT)) {
        event.doubt(); // Several longs are that double.
      }
      found = SubscriberGroup.union(found, visit(equal, secret, event));
    }
    SpanIndex spans = branch.spans;
    if (spans == null) {
      return found;
    }
    found = SubscriberGroup.union(found, visit(spans.overlapping(number), secret, event));
    return spans.hasOthers()
        ? SubscriberGroup.union(found, visitAll(spans.holding(number), secret, event))
        : found;
  }

  private @Nullable SubscriberGroup visitAll(
      List<IndexNode> nodes, Label secret, IndexReading event) {
    SubscriberGroup found = null;
    for (IndexNode node : nodes) {
      found = SubscriberGroup.union(found, visit(node, secret, event));
    }
    return found;
  }

  private static Label moreSecret(Label part, Label known) {
    return API.secrecy(known) == null
            || (part != known && part.secrecy().size() > known.secrecy().size())
        ? part
        : known;
  }
}
