package io.defcon.internal.report;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.host.UnitInfo;
import io.defcon.internal.flow.TagState;
import java.util.Set;
import java.util.stream.Collectors;

/** A {@link UnitInfo}. */
public record UnitIdentity(String deployment, String name, Label inputLabel, Label outputLabel)
    implements UnitInfo {
  private static final int TAGS_SHOWN = 6;

  /** One for something that has no labels. */
  public static UnitIdentity unlabelled(String name) {
    return new UnitIdentity(name, name, Label.PUBLIC, Label.PUBLIC);
  }

  @Override
  public String toString() {
    return name + " [in: " + describe(inputLabel) + "; out: " + describe(outputLabel) + "]";
  }

  private static String describe(Label label) {
    String secrecy = label.secrecy().isEmpty() ? "public" : "secret " + names(label.secrecy());
    return label.integrity().isEmpty()
        ? secrecy
        : secrecy + ", endorsed " + names(label.integrity());
  }

  private static String names(Set<Tag> tags) {
    String more = tags.size() > TAGS_SHOWN ? "+" + (tags.size() - TAGS_SHOWN) + " more" : "";
    return tags.stream()
        .limit(TAGS_SHOWN)
        .map(TagState::nameOf)
        .sorted()
        .collect(Collectors.joining("+", "", more));
  }
}
