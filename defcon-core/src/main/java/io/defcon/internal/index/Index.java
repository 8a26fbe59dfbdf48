package io.defcon.internal.index;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.selector.PartPath;
import io.defcon.internal.selector.Requirement;
import io.defcon.internal.selector.Span;
import io.defcon.internal.value.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One worker's subscriptions, used on that worker alone.
 *
 * <p>Each subscription is filed in a tree under the values and spans that its filter requires. A
 * search follows the branches that the event's parts satisfy. Where a secret part led to a crowded
 * node, only the readers of its rarest tag are taken, so an event for one of 2,000 traders costs
 * what an event for the only one would.
 */
public final class Index {
  final Node root = new Node(null, this, 0);
  final Readers readers = new Readers();

  /** How many nodes have subscriptions. */
  int ends;

  private long lastOrder;
  private long searches;

  /** Files a subscription after all the others. */
  public void add(Indexed entry) {
    entry.order = ++lastOrder;
    Reader reader = entry.reader;
    if (reader != null && reader.subscriptions++ == 0) {
      reader.label.secrecy().forEach(tag -> readers.add(tag, reader));
    }
    List<Node> nodes = new ArrayList<>(2);
    for (List<Requirement> route : Requirement.routes(entry.condition)) {
      file(entry, root, route, 0, nodes);
    }
    entry.nodes = List.copyOf(nodes);
  }

  private void file(Indexed entry, Node node, List<Requirement> route, int step, List<Node> nodes) {
    if (step == route.size()) {
      ends += node.isEnd() ? 0 : 1;
      if (node.add(entry)) {
        nodes.add(node);
      }
      return;
    }
    Requirement next = route.get(step);
    Branch branch = node.branch(next.path());
    if (next.key() instanceof Span span) {
      Spans.keysOf(span).forEach(key -> file(entry, branch.child(key), route, step + 1, nodes));
    } else {
      file(entry, branch.child(next.key()), route, step + 1, nodes);
    }
  }

  /** Takes a subscription out, if it is in. */
  public void remove(Indexed entry) {
    if (entry.order == 0) {
      return;
    }
    for (Node node : entry.nodes) {
      node.remove(entry);
      ends -= node.isEnd() ? 0 : 1;
    }
    entry.nodes = List.of();
    entry.order = 0;
    Reader reader = entry.reader;
    if (reader != null && --reader.subscriptions == 0) {
      reader.label.secrecy().forEach(tag -> readers.remove(tag, reader));
    }
  }

  /**
   * Notes a new input label that differs from the last in at most this tag. Returns whether a
   * search for that tag could now find more.
   */
  public boolean relabel(Reader reader, Label label, Tag tag) {
    reader.label = label;
    if (reader.subscriptions == 0) {
      return false;
    }
    if (!label.secrecy().contains(tag)) {
      readers.remove(tag, reader);
      return false;
    }
    readers.add(tag, reader);
    return true;
  }

  /** The order of the newest subscription. */
  public long lastOrder() {
    return lastOrder;
  }

  /** Every subscription that could match these parts, and few others. */
  public Candidates search(LabelledPart[] parts) {
    Candidates found = new Candidates();
    searches++;
    visit(root, Label.PUBLIC, parts, found);
    return found.finish();
  }

  /** {@code secret} is the label of one part on the way here; a match must be able to read it. */
  private void visit(Node node, Label secret, LabelledPart[] parts, Candidates found) {
    if (node.search != searches) {
      node.search = searches;
      node.visits = 0;
    }
    // Another version of a part leads here under another label. The second visit assumes none, so
    // a third can add nothing, and many versions cannot multiply the work.
    if (node.visits == 2) {
      return;
    }
    Label known = ++node.visits == 1 ? secret : Label.PUBLIC;
    if (node.unlabelled != null) {
      found.add(node.unlabelled);
    }
    if (node.labelled != null) {
      collect(node, node.labelled, known, found);
    }
    if (node.few != null) {
      for (Branch branch : node.few) {
        for (LabelledPart part : parts) {
          if (branch.path.names(part)) {
            follow(branch, part, known, parts, found);
          }
        }
      }
    } else if (node.byName != null) {
      followByName(node.byName, known, parts, found);
    }
  }

  private void followByName(
      Map<String, List<Branch>> byName, Label known, LabelledPart[] parts, Candidates found) {
    for (LabelledPart part : parts) {
      List<Branch> branches = byName.get(part.name());
      for (int i = 0; branches != null && i < branches.size(); i++) {
        follow(branches.get(i), part, known, parts, found);
      }
    }
  }

  private void follow(
      Branch branch, LabelledPart part, Label known, LabelledPart[] parts, Candidates found) {
    Object value = branch.path.in(part);
    if (value == null) {
      return;
    }
    Label secret = part.label().secrecy().size() > known.secrecy().size() ? part.label() : known;
    if (branch.anyValue != null) {
      visit(branch.anyValue, secret, parts, found);
    }
    Node child = branch.equalTo(value);
    if (child != null) {
      visit(child, secret, parts, found);
    }
    if (branch.spans != null && value instanceof Number number) {
      branch.spans.forEachHolding(
          Numbers.approximate(number), node -> visit(node, secret, parts, found));
      if (isSecondNumber(branch.path, part, parts)) {
        branch.spans.forEachWithTwoBounds(node -> visit(node, known, parts, found));
      }
    }
  }

  /** Whether exactly one earlier part has a number at a path. */
  @SuppressWarnings("ReferenceEquality") // Equal parts are still two versions.
  private static boolean isSecondNumber(PartPath path, LabelledPart part, LabelledPart[] parts) {
    int earlier = 0;
    for (int i = 0; parts[i] != part && earlier < 2; i++) {
      earlier += path.names(parts[i]) && path.in(parts[i]) instanceof Number ? 1 : 0;
    }
    return earlier == 1;
  }

  private void collect(Node node, Group all, Label secret, Candidates found) {
    if (!node.crowded || secret.secrecy().isEmpty()) {
      found.add(all);
      return;
    }
    Audience few = readers.fewest(secret);
    if (few != null && few.size >= Group.size(all)) {
      found.add(all);
    } else if (few != null) {
      few.collect(node, found);
    }
  }
}
