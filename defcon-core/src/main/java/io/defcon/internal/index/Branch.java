package io.defcon.internal.index;

import io.defcon.Tag;
import io.defcon.internal.selector.PartPath;
import io.defcon.internal.selector.Relation;
import io.defcon.internal.value.Numbers;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A node's children for one path. Those for one value are in the table. */
@SuppressWarnings("ReferenceEquality") // A node is in one place.
final class Branch extends Table<Node> {
  final Node parent;
  final PartPath path;
  @Nullable Node anyValue;
  @Nullable Spans spans;

  Branch(Node parent, PartPath path) {
    this.parent = parent;
    this.path = path;
  }

  /** The child for a value that equals this one. */
  @Nullable Node equalTo(Object value) {
    if (isEmpty()) {
      return null;
    } else if (value instanceof String text) {
      return get(text, text.hashCode());
    } else if (value instanceof Number number) {
      return get(NUMBER, Double.doubleToLongBits(Numbers.approximate(number)));
    }
    Object key = Relation.key(value);
    return key == null ? null : get(key, key.hashCode());
  }

  /**
   * The tables that a search for a value looks in, each with its bits, if those are quick to get.
   */
  void forEachLookUp(Object value, ObjLongConsumer<Table<Node>> action) {
    if (value instanceof String || value instanceof Tag) {
      action.accept(this, value.hashCode());
    } else if (value instanceof Long || value instanceof Integer || value instanceof Double) {
      double rough = Numbers.approximate((Number) value);
      if (!isEmpty()) {
        action.accept(this, Double.doubleToLongBits(rough));
      }
      if (spans != null) {
        spans.forEachLookUp(rough, action);
      }
    }
  }

  /** The child for a key of a requirement, or of {@link Spans}. It is made if need be. */
  Node child(@Nullable Object key) {
    if (key == null) {
      anyValue = anyValue == null ? new Node(this, this, 0) : anyValue;
      return anyValue;
    } else if (key instanceof Spans.Key range) {
      spans = spans == null ? new Spans(this) : spans;
      return spans.child(range);
    }
    Node child = equalTo(key);
    if (child != null) {
      return child;
    }
    return add(
        key instanceof Double number
            ? new Node(this, NUMBER, Double.doubleToLongBits(number))
            : new Node(this, key, key.hashCode()));
  }

  /** Takes out a child that has nothing left. */
  void prune(Node child) {
    if (child == anyValue) {
      anyValue = null;
    } else if (spans != null && spans.remove(child)) {
      spans = spans.isEmpty() ? null : spans;
    } else {
      remove(child);
    }
    if (anyValue == null && spans == null && isEmpty()) {
      parent.forget(this);
    }
  }

  /** The names of the parts that can hold a value at the path. */
  List<String> names() {
    return path.isDotted() ? List.of(path.whole(), path.head()) : List.of(path.whole());
  }
}
