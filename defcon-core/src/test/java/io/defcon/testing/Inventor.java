package io.defcon.testing;

import io.defcon.Filter;
import io.defcon.FreezableBytes;
import io.defcon.FreezableList;
import io.defcon.FreezableMap;
import io.defcon.FreezableSet;
import io.defcon.Label;
import io.defcon.Tag;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Makes up names, labels, values and filters, from so few that they often meet. */
public final class Inventor {
  private static final List<String> NAMES = List.of("a", "a", "b", "b", "c", "a.k");

  /** No literals, but the same objects each time. */
  private static final List<String> OTHER_SPELLINGS =
      NAMES.stream().map(name -> new String(name.toCharArray())).toList();

  private static final List<String> SELECTORS =
      List.of(
          "a IS NULL",
          "b IS NULL OR c = 1",
          "a BETWEEN 1 AND 2",
          "b NOT BETWEEN 1 AND 1.5",
          "a < b",
          "a = 1 AND b > 0.5 AND b <= 2",
          "a = 'x' AND b >= 1 AND c < 2",
          "a + b >= 2",
          "c LIKE 'x%'",
          "a NOT IN (0, 'x')",
          "(a = 1) = (b = 1)");

  private final Mind mind;
  private final List<Tag> tags;
  private final List<Object> values = new ArrayList<>();

  public Inventor(Mind mind, List<Tag> tags) {
    this.mind = mind;
    this.tags = new ArrayList<>(tags);
  }

  /** Keeps a value, or the tags of a label, to use again. */
  public void learn(Object value) {
    if (value instanceof Label label) {
      label.secrecy().forEach(this::learn);
      label.integrity().forEach(this::learn);
    } else if (value instanceof Tag tag && !tags.contains(tag)) {
      tags.add(tag);
    } else if ((value instanceof Collection || value instanceof Map)
        && value.toString().length() < 100) {
      values.add(value);
    }
  }

  /** Sometimes not the literal, which has a quicker way. */
  public String name() {
    String name = mind.pick(mind.oneIn(4) ? OTHER_SPELLINGS : NAMES);
    return mind.oneIn(6) ? new String(name.toCharArray()) : name;
  }

  public Tag tag() {
    return mind.pick(tags);
  }

  public Label label() {
    Label label = Label.PUBLIC;
    while (mind.oneIn(2)) {
      label = mind.oneIn(4) ? label.plusIntegrity(tag()) : label.plusSecrecy(tag());
    }
    return label;
  }

  public Object scalar() {
    return switch (mind.below(10)) {
      case 0 -> mind.oneIn(2) ? "x" : "xy";
      case 1 -> mind.oneIn(2) ? (Object) 'x' : (Object) true;
      case 2 -> mind.below(5) / 2.0;
      case 3 -> BigDecimal.valueOf(mind.below(3) * 10L, 1);
      case 4 -> tag();
      default -> (long) mind.below(3);
    };
  }

  public Object value() {
    return switch (mind.below(24)) {
      case 0 -> label();
      case 1 -> new FreezableList<>(List.of(value()));
      case 2 -> new FreezableSet<>(List.of(scalar(), scalar()));
      case 3 -> new FreezableMap<>(Map.of("k", value()));
      case 4 -> Map.of("k", scalar());
      case 5 -> new FreezableBytes(new byte[] {(byte) mind.next()});
      case 6, 7 -> values.isEmpty() ? List.of(scalar()) : mind.pick(values);
      default -> scalar();
    };
  }

  public Filter filter() {
    return switch (mind.below(18)) {
      case 0 -> Filter.any();
      case 1 -> Filter.parse(mind.pick(SELECTORS));
      case 2 -> Filter.not(filter());
      case 3, 4, 5 -> filter().and(filter());
      case 6, 7 -> filter().or(filter());
      case 8 -> Filter.eq(name(), value());
      case 9 -> Filter.ne(name(), scalar());
      case 10 -> Filter.in(name(), scalar(), scalar());
      case 11 -> mind.oneIn(2) ? Filter.ge(name(), mind.below(3)) : Filter.gt(name(), 0.5);
      case 12 -> mind.oneIn(2) ? Filter.le(name(), mind.below(3)) : Filter.lt(name(), 1.5);
      default -> Filter.exists(name());
    };
  }
}
