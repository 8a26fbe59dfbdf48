package io.defcon.remote.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Port;
import io.defcon.host.UnitInfo;
import io.defcon.node.internal.kafka.Transport;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** One firm: a key, a runtime and its node. */
public final class NodeHost implements Listener, AutoCloseable {
  static final Instant FAR = Instant.parse("2200-01-01T00:00:00Z");

  final String name;
  final NodeKey key = NodeKey.generate();
  final Path folder;
  final List<Incident> incidents = new CopyOnWriteArrayList<>();
  final List<Throwable> thrown = new CopyOnWriteArrayList<>();
  Address address;
  Defcon defcon;
  NodeBuilder builder;
  Node node;

  private final Clock clock;
  private final Map<TagName, Tag> tags = new HashMap<>();

  NodeHost(String name, Path folders, Clock clock) {
    this.name = name;
    this.folder = folders.resolve(name);
    this.clock = clock;
    address = key.address("t-" + key.id().toString().substring(0, 12), FAR);
    reset(UnaryOperator.identity());
  }

  /** As after a restart: a new runtime, and a node that has been told nothing. */
  void reset(UnaryOperator<Defcon.Builder> settings) {
    close();
    tags.clear();
    defcon = settings.apply(Defcon.builder().listener(this)).build();
    builder = Node.builder(key, address, folder).clock(clock).listener(incidents::add);
  }

  void start(Transport transport) throws IOException {
    node = builder.build(defcon, transport);
    node.start();
  }

  TagName nameOf(String tag) {
    return TagName.of(key.id(), tag);
  }

  /** This runtime's tag for a name. Knowing one takes no trust. */
  Tag tag(TagName global) {
    return tags.computeIfAbsent(
        global,
        any -> {
          Tag tag = defcon.createTag(global.name());
          builder.tag(tag, global);
          return tag;
        });
  }

  void publish(Consumer<Event> parts) {
    publish(Label.PUBLIC, parts);
  }

  void publish(Label label, Consumer<Event> parts) {
    try (Port port = defcon.openPort("in", label)) {
      Event event = port.createEvent();
      parts.accept(event);
      port.publish(event);
    }
  }

  /** What a port at this label gets, each event as its visible parts. */
  List<String> watch(Label label, String selector) {
    List<String> seen = Collections.synchronizedList(new ArrayList<>());
    defcon
        .openPort("out", label)
        .subscribe(
            Filter.parse(selector),
            SubscriptionOptions.defaults().inline(),
            event -> seen.add(show(event)));
    return seen;
  }

  /** All that the host itself can see. */
  List<String> tap() {
    List<String> seen = Collections.synchronizedList(new ArrayList<>());
    defcon.tap(
        Filter.any(),
        SubscriptionOptions.defaults().inline(),
        event ->
            seen.add(
                event.parts().stream().map(part -> part.name() + "=" + part.data()).toList() + ""));
    return seen;
  }

  static String show(Event event) {
    Map<String, Object> parts = new TreeMap<>();
    for (String part : event.partNames()) {
      List<Object> versions = event.readPart(part).stream().map(one -> one.data()).toList();
      parts.put(part, versions.size() == 1 ? versions.get(0) : versions);
    }
    return parts.toString();
  }

  void unit(Unit script) {
    unit(UnaryOperator.identity(), script);
  }

  void unit(UnaryOperator<UnitSpec> terms, Unit script) {
    UUID id = UUID.randomUUID();
    Scripted.SCRIPTS.put(id, script);
    defcon.deployTrusted("unit-" + id, terms.apply(UnitSpec.of(Scripted.class).config("id", id)));
    assertThat(defcon.awaitIdle(NodeTestBase.PATIENCE)).isTrue();
  }

  /** The kinds of the incidents so far, which are then forgotten. */
  List<Incident.Kind> takeIncidents() {
    List<Incident> taken = List.copyOf(incidents);
    incidents.removeAll(taken);
    return taken.stream().map(Incident::kind).toList();
  }

  @Override
  public void onFailure(UnitInfo unit, Throwable cause) {
    thrown.add(cause);
  }

  @Override
  public void onException(UnitInfo unit, Throwable exception) {
    thrown.add(exception);
  }

  @Override
  public void onDenial(UnitInfo unit, String reason) {}

  @Override
  public void close() {
    if (node != null) {
      node.close();
      node = null;
    }
    if (defcon != null) {
      defcon.close();
    }
  }

  /** Runs a test's lambda as a unit. */
  public static final class Scripted implements Unit {
    static final Map<UUID, Unit> SCRIPTS = new ConcurrentHashMap<>();

    @Override
    public void start(UnitContext context) throws Exception {
      SCRIPTS.remove(context.config("id", UUID.class)).start(context);
    }
  }
}
