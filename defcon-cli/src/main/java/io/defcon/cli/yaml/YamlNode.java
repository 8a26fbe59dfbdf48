package io.defcon.cli.yaml;

import io.defcon.cli.text.CommandException;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * A YAML value. Each way to read one throws a {@link CommandException} if it is of another kind.
 */
public sealed interface YamlNode {
  /** Where it begins. */
  Location location();

  /**
   * Text. Unquoted and without a {@code !tag}, it may also be read as a number or a truth value.
   */
  record Scalar(Location location, String value, boolean plain, String tag) implements YamlNode {}

  /** A list. */
  record Sequence(Location location, List<YamlNode> values) implements YamlNode {}

  /** Keys and values, in the file's order. No key comes twice. */
  record Mapping(Location location, List<Entry> pairs) implements YamlNode {}

  /** One key with its value. */
  record Entry(Scalar key, YamlNode value) {
    /** What to throw for a mistake at its key. */
    public CommandException error(String message) {
      return key.error(message);
    }

    /** The values by key of the unit, port or the like that it names. */
    public YamlSection section(String kind, String... keys) {
      return value.section("the " + kind + " " + Phrases.quote(key.value()), keys);
    }
  }

  /** What to throw for a mistake in it. */
  default CommandException error(String message) {
    return location().error(message);
  }

  /** Gives a library's refusal this value's place. */
  default <T> T checked(Supplier<T> step) {
    return location().checked(step);
  }

  /** Whether nothing was written. */
  default boolean isEmpty() {
    return this instanceof Scalar scalar
        && scalar.plain()
        && (scalar.value().isEmpty()
            || scalar.value().equals("~")
            || scalar.value().equals("null"));
  }

  /** Its text. {@code what} names what was expected. */
  default String text(String what) {
    if (this instanceof Scalar scalar && !isEmpty() && scalar.tag().isEmpty()) {
      return scalar.value();
    }
    throw expected(what);
  }

  /** Its items. A value on its own is a list of one. */
  default List<YamlNode> items() {
    return this instanceof Sequence list ? list.values() : isEmpty() ? List.of() : List.of(this);
  }

  /** Its keys and values. */
  default List<Entry> entries(String what) {
    if (this instanceof Mapping mapping) {
      return mapping.pairs();
    } else if (isEmpty()) {
      return List.of();
    }
    throw expected(what);
  }

  /** Its values by key, where every key must be one of these. */
  default YamlSection section(String what, String... keys) {
    return new YamlSection(this, what, List.of(keys));
  }

  /** The choice whose name it is, in any case, with hyphens or underscores. */
  default <E extends Enum<E>> E choice(String what, Class<E> type) {
    String written = text("a " + what);
    List<E> choices = List.of(type.getEnumConstants());
    List<String> names = choices.stream().map(choice -> Phrases.hyphenated(choice.name())).toList();
    int index = names.indexOf(Phrases.hyphenated(written));
    if (index < 0) {
      throw error(
          "unknown "
              + what
              + " "
              + Phrases.quote(written)
              + "; "
              + Phrases.suggest(Phrases.hyphenated(written), names));
    }
    return choices.get(index);
  }

  /** A whole number from 0. */
  default int count() {
    return count("a whole number", 0, Integer.MAX_VALUE);
  }

  /** A whole number in a range, which starts at 0 or above. */
  default int count(String what, int least, int most) {
    String written = text(what);
    long number =
        written.matches("[0-9][0-9_]{0,14}") ? Long.parseLong(written.replace("_", "")) : -1;
    if (number < least || number > most) {
      throw expected(what + " from " + least + " to " + most);
    }
    return (int) number;
  }

  /** True or false. */
  default boolean truth() {
    String written = text("true or false").toLowerCase(Locale.ROOT);
    if (!written.matches("true|false")) {
      throw expected("true or false");
    }
    return written.equals("true");
  }

  /** A mistake that says what should stand here, and what does. */
  default CommandException expected(String what) {
    String found =
        isEmpty()
            ? "nothing"
            : this instanceof Scalar scalar
                ? Phrases.quote((scalar.tag() + " " + scalar.value()).strip())
                : this instanceof Sequence ? "a list" : "keys and values";
    return error("expected " + what + ", and found " + found);
  }
}
