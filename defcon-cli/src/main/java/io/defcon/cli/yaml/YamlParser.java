package io.defcon.cli.yaml;

import io.defcon.cli.text.Encodings;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds the tree from the parser's events, so that depth and aliases are bounded as it goes. */
public final class YamlParser {
  private static final int MAX_MEBIBYTES = 4;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_VALUES = 500_000;

  /** A value, with its size and depth once all aliases are written out. */
  private record Built(YamlNode node, int size, int depth) {}

  private final String file;
  private final Iterator<Event> events;
  private final Map<Anchor, Built> anchors = new HashMap<>();
  private int values;

  private YamlParser(String file, String text) {
    this.file = file;
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(MAX_MEBIBYTES << 20)
            .setBufferSize(text.length() + 2)
            .build();
    this.events = new Parse(settings).parseString(text).iterator();
  }

  /** The one document in a file. */
  public static YamlNode read(Path path) {
    String file = path.toString();
    String text = Encodings.read(path, MAX_MEBIBYTES);
    try {
      return new YamlParser(file, text).document();
    } catch (MarkedYamlEngineException e) {
      String context =
          e.getContextMark()
              .map(mark -> " (" + e.getContext() + " from line " + (mark.getLine() + 1) + ")")
              .orElse("");
      throw location(file, e.getProblemMark())
          .error(
              "this is not YAML: "
                  + e.getProblem().strip()
                  + context
                  + "; indent with spaces, and put quotes round text that has : # or brackets");
    } catch (ReaderException e) {
      int at = Math.max(0, text.indexOf(e.getCodePoint()));
      throw new Location(file, (text.substring(0, at) + " ").lines().count(), 0)
          .error("there is a control character here; remove it, and save the file as UTF-8");
    } catch (YamlEngineException | IllegalArgumentException e) {
      throw Location.of(file).error("this is not YAML: " + e.getMessage());
    }
  }

  private YamlNode document() {
    YamlNode root = null;
    while (events.hasNext()) {
      if (events.next() instanceof NodeEvent first) {
        YamlNode next = build(first, 0).node;
        if (root != null && !next.isEmpty()) {
          throw next.error("a second document begins here; join the two, and remove the ---");
        }
        root = root == null ? next : root;
      }
    }
    return root != null ? root : new YamlNode.Scalar(Location.of(file), "", true, "");
  }

  private Built build(NodeEvent event, int depth) {
    Location location = location(file, event.getStartMark());
    if (event instanceof AliasEvent alias) {
      Built known = anchors.get(alias.getAlias());
      if (known == null) {
        throw location.error(
            "no finished value above is marked &"
                + alias.getAlias()
                + "; mark one, or put quotes round this text");
      }
      count(location, known.size, depth + known.depth);
      return known;
    }
    count(location, 1, depth);
    Built built =
        event instanceof ScalarEvent scalar
            ? new Built(
                new YamlNode.Scalar(
                    location,
                    scalar.getValue(),
                    scalar.isPlain() && scalar.getTag().isEmpty(),
                    scalar.getTag().orElse("")),
                1,
                0)
            : collection((CollectionStartEvent) event, location, depth);
    event.getAnchor().ifPresent(anchor -> anchors.put(anchor, built));
    return built;
  }

  private Built collection(CollectionStartEvent start, Location location, int depth) {
    if (start.getTag().isPresent()) {
      throw location.error(
          Phrases.quote(start.getTag().get())
              + " means nothing on a list or a mapping; put it on each value");
    }
    int before = values;
    int below = 0;
    List<YamlNode> children = new ArrayList<>();
    for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
      Built child = build((NodeEvent) next, depth + 1);
      children.add(child.node);
      below = Math.max(below, child.depth);
    }
    return new Built(
        start instanceof MappingStartEvent
            ? mapping(location, children)
            : new YamlNode.Sequence(location, children),
        values - before + 1,
        below + 1);
  }

  private static YamlNode mapping(Location location, List<YamlNode> children) {
    Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
    for (int i = 0; i < children.size(); i += 2) {
      YamlNode key = children.get(i);
      String name = key.text("a key");
      YamlNode.Entry earlier =
          entries.put(name, new YamlNode.Entry((YamlNode.Scalar) key, children.get(i + 1)));
      if (earlier != null) {
        throw key.error(
            Phrases.quote(name)
                + " is already on line "
                + earlier.key().location().line()
                + "; keep one of them");
      }
    }
    return new YamlNode.Mapping(location, List.copyOf(entries.values()));
  }

  private void count(Location location, int more, int depth) {
    values += more;
    if (depth > MAX_DEPTH) {
      throw location.error("values are nested more than " + MAX_DEPTH + " deep; flatten them");
    } else if (values > MAX_VALUES) {
      throw location.error(
          "the file has more than "
              + MAX_VALUES
              + " values, counting each use of an alias; send bulk data through a port");
    }
  }

  private static Location location(String file, Optional<Mark> mark) {
    return mark.map(at -> new Location(file, at.getLine() + 1L, at.getColumn() + 1))
        .orElse(Location.of(file));
  }
}
