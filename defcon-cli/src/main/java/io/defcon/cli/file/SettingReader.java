package io.defcon.cli.file;

import io.defcon.Filter;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.cli.text.Phrases;
import io.defcon.cli.yaml.YamlNode;
import io.defcon.cli.yaml.YamlSection;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the small values of one deployment file. */
final class SettingReader {
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_.-]{0,63}");
  private static final Pattern TIME = Pattern.compile("([0-9]{1,9}) ?(ms|s|m|h|d)");
  private static final Pattern NUMBER =
      Pattern.compile(
          "[-+]?(?:(?:0|[1-9][0-9]{0,99})(?:\\.[0-9]{0,100})?|\\.[0-9]{1,100})(?:[eE][-+]?[0-9]{1,3})?");

  private static final DeploymentSpec.Names PUBLIC = new DeploymentSpec.Names(Set.of(), Set.of());

  private final Path folder;
  private final Set<String> tags = new LinkedHashSet<>();

  SettingReader(Path file, YamlNode declared) {
    this.folder = Objects.requireNonNullElse(file.getParent(), Path.of(""));
    for (YamlNode tag : declared.items()) {
      if (!tags.add(name(tag))) {
        throw tag.error("the tag " + Phrases.quote(name(tag)) + " is listed twice; keep one");
      }
    }
  }

  List<String> declaredTags() {
    return List.copyOf(tags);
  }

  /** So that two names that look the same are the same. */
  static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  static String name(YamlNode node) {
    String name = composed(node.text("a name"));
    if (!NAME.matcher(name).matches()) {
      throw node.expected(
          "a name of up to 64 letters, digits, dots, hyphens and underscores (write a list as [a, b])");
    }
    return name;
  }

  String tag(YamlNode node) {
    String name = name(node);
    if (!tags.contains(name)) {
      throw node.error(
          "unknown tag "
              + Phrases.quote(name)
              + "; "
              + (tags.isEmpty() ? "" : Phrases.suggest(name, tags) + " ")
              + "(each tag must be listed under 'tags')");
    }
    return name;
  }

  Set<String> tags(YamlNode node) {
    return node.items().stream().map(this::tag).collect(Collectors.toCollection(TreeSet::new));
  }

  DeploymentSpec.Names label(YamlNode node) {
    if (node instanceof YamlNode.Scalar word && word.value().equals("public")) {
      return PUBLIC;
    }
    if (node instanceof YamlNode.Scalar) {
      throw node.expected("a label, such as public or {secrecy: [a], integrity: [b]}");
    }
    YamlSection label = node.section("a label", "secrecy", "integrity");
    if (node.entries("a label").isEmpty()) {
      throw node.error("this label has nothing in it; write public if you mean that");
    }
    return new DeploymentSpec.Names(
        tags(label.setting("secrecy")), tags(label.setting("integrity")));
  }

  /** A unit's labels, privileges and config. */
  DeploymentSpec.Powers powers(YamlSection unit) {
    DeploymentSpec.Names input = unit.find("input").map(this::label).orElse(PUBLIC);
    DeploymentSpec.Names output = unit.find("output").map(this::label).orElse(PUBLIC);
    for (YamlNode tag : unit.setting("declassify").items()) {
      if (!input.secrecy().contains(tag(tag)) || output.secrecy().contains(tag(tag))) {
        throw tag.error(
            "a tag to declassify must be in the secrecy of 'input', and not in that of 'output'");
      }
    }
    Map<String, Set<Privilege>> grants = new TreeMap<>();
    for (YamlNode.Entry grant :
        unit.setting("grants")
            .entries("tags and their privileges, such as 'acme: [add, remove]'")) {
      if (grant.value().isEmpty()) {
        throw grant.error("this grant has nothing in it; name privileges, or write []");
      }
      Set<Privilege> held =
          grants.computeIfAbsent(tag(grant.key()), tag -> EnumSet.noneOf(Privilege.class));
      grant
          .value()
          .items()
          .forEach(privilege -> held.add(privilege.choice("privilege", Privilege.class)));
    }
    return new DeploymentSpec.Powers(
        input, output, tags(unit.setting("declassify")), grants, config(unit.get("config")));
  }

  /** From the deployment file's folder. */
  Path path(YamlNode node) {
    try {
      return folder.resolve(node.text("a path"));
    } catch (InvalidPathException e) {
      throw node.expected(
          "a path that this system can use (for one that is not ASCII, set LANG to a UTF-8 locale)");
    }
  }

  static Duration time(YamlNode node) {
    Matcher time = TIME.matcher(node instanceof YamlNode.Scalar scalar ? scalar.value() : "");
    if (!time.matches()) {
      throw node.expected("a whole number with ms, s, m, h or d, such as 500ms");
    }
    ChronoUnit unit =
        switch (time.group(2)) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          case "h" -> ChronoUnit.HOURS;
          default -> ChronoUnit.DAYS;
        };
    return Duration.of(Long.parseLong(time.group(1)), unit);
  }

  static Filter filter(YamlNode node) {
    return node.checked(() -> Filter.parse(node.text("a filter")));
  }

  /** {@code check} refuses a limit that does not belong where these stand. */
  static Limits limits(YamlNode node, Consumer<Limits> check) {
    Limits all = Limits.defaults();
    Set<Limit> seen = EnumSet.noneOf(Limit.class);
    for (YamlNode.Entry entry : node.entries("limits and their values")) {
      Limit limit = entry.key().choice("limit", Limit.class);
      if (!seen.add(limit)) {
        throw entry.error("this limit is set twice; keep one");
      }
      Limits before = all;
      all =
          entry
              .value()
              .checked(
                  () -> {
                    Limits with =
                        limit.name().endsWith("_TIME")
                            ? before.with(limit, time(entry.value()))
                            : before.with(limit, entry.value().count());
                    check.accept(with);
                    return with;
                  });
    }
    return all;
  }

  Map<String, Object> config(YamlNode node) {
    Map<String, Object> config = new LinkedHashMap<>();
    node.entries("keys and values")
        .forEach(entry -> config.put(entry.key().value(), value(entry.value())));
    return config;
  }

  private Object value(YamlNode node) {
    if (node instanceof YamlNode.Mapping) {
      return config(node);
    } else if (!(node instanceof YamlNode.Scalar scalar)) {
      return node.items().stream().map(this::value).toList();
    } else {
      return switch (scalar.tag()) {
        case "" -> scalar.plain() ? plain(scalar) : scalar.value();
        case "!tag" ->
            new DeploymentSpec.TagName(
                tag(new YamlNode.Scalar(scalar.location(), scalar.value(), false, "")));
        case "!duration" -> time(scalar);
        default ->
            throw node.error(Phrases.unknown("type", scalar.tag(), List.of("!tag", "!duration")));
      };
    }
  }

  private static Object plain(YamlNode.Scalar scalar) {
    String text = scalar.text("a value");
    if (text.matches("true|True|TRUE|false|False|FALSE")) {
      return scalar.truth();
    } else if (!NUMBER.matcher(text).matches()) {
      return text;
    } else if (!text.matches("[-+]?[0-9]+")) {
      return new BigDecimal(text);
    }
    BigInteger whole = new BigInteger(text);
    return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole;
  }
}
