package io.defcon.internal.index;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.flow.Reading;
import io.defcon.internal.selector.PartPath;
import io.defcon.internal.selector.Relation;
import io.defcon.internal.selector.Span;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A node's children for one path. Those for one value are in the table. */
@SuppressWarnings("ReferenceEquality") // A node is in one place.
final class Branch extends Table<Node> {
  private static final int FEW = 6;
  private static final int MAX_LITERAL = 64;

  final Node parent;
  final PartPath path;

  // Of the path, so that a search need not read it.
  final String name;
  final boolean isDotted;
  final long marks;

  @Nullable Node anyValue;
  volatile @Nullable Spans spans;

  Branch(Node parent, PartPath path) {
    this.parent = parent;
    this.path = path;
    this.name = path.whole();
    this.isDotted = path.isDotted();
    this.marks = Reading.markOf(path.whole()) | Reading.markOf(path.head());
  }

  /** Whether all that a text leads to is the child for that text. */
  boolean isByValue() {
    return anyValue == null && !isDotted;
  }

  /** The child for a value that equals this one. */
  @Nullable Node equalTo(Object value) {
    Object key = Relation.key(value);
    if (key instanceof Double number) {
      return equalTo(number.doubleValue());
    }
    return key == null ? null : get(key, key.hashCode());
  }

  /** The bits of the child that a value would lead to, if any can. */
  static long bitsOf(Object value) {
    Object key = Relation.key(value);
    return key instanceof Double number ? Double.doubleToLongBits(number) : Objects.hashCode(key);
  }

  @Nullable Node equalTo(String text) {
    return get(text, text.hashCode());
  }

  @Nullable Node equalTo(double number) {
    return get(NUMBER, Double.doubleToLongBits(number));
  }

  /** The children that a span is filed under. They are made if need be. */
  List<Node> children(Span span, boolean last) {
    Spans own = spans == null ? new Spans(this) : spans;
    spans = own;
    return own.children(span, last);
  }

  /** The child for a key of a requirement. It is made if need be. */
  Node child(@Nullable Object key) {
    if (key == null) {
      anyValue = anyValue == null ? new Node(this, this, 0) : anyValue;
      parent.update();
      return requireNonNull(anyValue);
    }
    Node child = equalTo(key);
    if (child != null) {
      return child;
    }
    // The kinds of event are few, and mostly literals, which are then found by comparing pointers.
    Object own =
        key instanceof String text && size() < FEW && text.length() <= MAX_LITERAL
            ? PartPath.interned(text)
            : key;
    return add(
        key instanceof Double number
            ? new Node(this, NUMBER, Double.doubleToLongBits(number))
            : new Node(this, own, key.hashCode()));
  }

  void forEachChild(Consumer<Node> action) {
    forEach(action);
    if (anyValue != null) {
      action.accept(anyValue);
    }
    Spans own = spans;
    if (own != null) {
      own.forEach(action);
    }
  }

  /** Takes out a child that has nothing left. */
  void prune(Node child) {
    if (child == anyValue) {
      anyValue = null;
      parent.update();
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
