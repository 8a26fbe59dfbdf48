package io.defcon.cli.yaml;

import io.defcon.cli.text.Encodings;
import io.defcon.cli.text.Place;
import io.defcon.cli.text.Words;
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
public final class Yaml {
  private static final int MAX_MEBIBYTES = 4;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_VALUES = 500_000;

  /** A value, with its size and depth once all aliases are written out. */
  private record Built(Node node, int size, int depth) {}

  private final String file;
  private final Iterator<Event> events;
  private final Map<Anchor, Built> anchors = new HashMap<>();
  private int values;

  private Yaml(String file, String text) {
    this.file = file;
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(MAX_MEBIBYTES << 20)
            .setBufferSize(text.length() + 2)
            .build();
    this.events = new Parse(settings).parseString(text).iterator();
  }

  /** The one document in a file. */
  public static Node read(Path path) {
    String file = path.toString();
    String text = Encodings.read(path, MAX_MEBIBYTES);
    try {
      return new Yaml(file, text).document();
    } catch (MarkedYamlEngineException e) {
      String context =
          e.getContextMark()
              .map(mark -> " (" + e.getContext() + " from line " + (mark.getLine() + 1) + ")")
              .orElse("");
      throw place(file, e.getProblemMark())
          .mistake(
              "this is not YAML: "
                  + e.getProblem().strip()
                  + context
                  + "; indent with spaces, and put quotes round text that has : # or brackets");
    } catch (ReaderException e) {
      int at = Math.max(0, text.indexOf(e.getCodePoint()));
      throw new Place(file, (text.substring(0, at) + " ").lines().count(), 0)
          .mistake("there is a control character here; remove it, and save the file as UTF-8");
    } catch (YamlEngineException | IllegalArgumentException e) {
      throw Place.of(file).mistake("this is not YAML: " + e.getMessage());
    }
  }

  private Node document() {
    Node root = null;
    while (events.hasNext()) {
      if (events.next() instanceof NodeEvent first) {
        Node next = build(first, 0).node;
        if (root != null && !next.isEmpty()) {
          throw next.mistake("a second document begins here; join the two, and remove the ---");
        }
        root = root == null ? next : root;
      }
    }
    return root != null ? root : new Node.Scalar(Place.of(file), "", true, "");
  }

  private Built build(NodeEvent event, int depth) {
    Place place = place(file, event.getStartMark());
    if (event instanceof AliasEvent alias) {
      Built known = anchors.get(alias.getAlias());
      if (known == null) {
        throw place.mistake(
            "no finished value above is marked &"
                + alias.getAlias()
                + "; mark one, or put quotes round this text");
      }
      count(place, known.size, depth + known.depth);
      return known;
    }
    count(place, 1, depth);
    Built built =
        event instanceof ScalarEvent scalar
            ? new Built(
                new Node.Scalar(
                    place,
                    scalar.getValue(),
                    scalar.isPlain() && scalar.getTag().isEmpty(),
                    scalar.getTag().orElse("")),
                1,
                0)
            : collection((CollectionStartEvent) event, place, depth);
    event.getAnchor().ifPresent(anchor -> anchors.put(anchor, built));
    return built;
  }

  private Built collection(CollectionStartEvent start, Place place, int depth) {
    if (start.getTag().isPresent()) {
      throw place.mistake(
          Words.quote(start.getTag().get())
              + " means nothing on a list or a mapping; put it on each value");
    }
    int before = values;
    int below = 0;
    List<Node> children = new ArrayList<>();
    for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
      Built child = build((NodeEvent) next, depth + 1);
      children.add(child.node);
      below = Math.max(below, child.depth);
    }
    return new Built(
        start instanceof MappingStartEvent
            ? mapping(place, children)
            : new Node.Sequence(place, children),
        values - before + 1,
        below + 1);
  }

  private static Node mapping(Place place, List<Node> children) {
    Map<String, Node.Entry> entries = new LinkedHashMap<>();
    for (int i = 0; i < children.size(); i += 2) {
      Node key = children.get(i);
      String name = key.text("a key");
      Node.Entry earlier =
          entries.put(name, new Node.Entry((Node.Scalar) key, children.get(i + 1)));
      if (earlier != null) {
        throw key.mistake(
            Words.quote(name)
                + " is already on line "
                + earlier.key().place().line()
                + "; keep one of them");
      }
    }
    return new Node.Mapping(place, List.copyOf(entries.values()));
  }

  private void count(Place place, int more, int depth) {
    values += more;
    if (depth > MAX_DEPTH) {
      throw place.mistake("values are nested more than " + MAX_DEPTH + " deep; flatten them");
    } else if (values > MAX_VALUES) {
      throw place.mistake(
          "the file has more than "
              + MAX_VALUES
              + " values, counting each use of an alias; send bulk data through a port");
    }
  }

  private static Place place(String file, Optional<Mark> mark) {
    return mark.map(at -> new Place(file, at.getLine() + 1L, at.getColumn() + 1))
        .orElse(Place.of(file));
  }
}
