package io.defcon.cli.run;

import io.defcon.UnitSpec;
import io.defcon.cli.file.NodeEntry;
import io.defcon.cli.file.NodeEntry.Located;
import io.defcon.cli.file.NodeEntry.PeerEntry;
import io.defcon.cli.run.ports.LineOutput;
import io.defcon.cli.run.status.RunListener;
import io.defcon.cli.setup.DeclaredTags;
import io.defcon.cli.setup.LoadedJars;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.host.Defcon;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitRejectedException;
import io.defcon.remote.node.Incident;
import io.defcon.remote.node.Node;
import io.defcon.remote.node.NodeBuilder;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** A run's part as a node among others. */
final class RunningNode implements AutoCloseable {
  private final NodeEntry entry;
  private final CommandConsole console;
  private final RunListener listener;
  private final DeclaredTags tags;
  private final Node node;
  private final CertificateRenewals renewals;
  private final List<CompletableFuture<Void>> answers = new ArrayList<>();

  /** Begins to export. The outputs must all have been opened. */
  RunningNode(
      NodeEntry entry,
      Defcon defcon,
      DeclaredTags tags,
      Sandbox sandbox,
      Collection<LineOutput> outputs,
      CommandConsole console,
      RunListener listener) {
    this.entry = entry;
    this.console = console;
    this.listener = listener;
    this.tags = tags;
    NodeKey key = NodeEntry.read(entry.key().location(), entry.key().value(), NodeKey.class);
    NodeBuilder builder =
        entry
            .address()
            .location()
            .checked(() -> Node.builder(key, entry.address().value(), entry.state()))
            .listener(this::tell)
            .pauseWhile(() -> outputs.stream().anyMatch(LineOutput::isBehind))
            .beforeSaving(time -> outputs.stream().allMatch(output -> output.awaitWritten(time)));
    entry.kafka().forEach((name, value) -> setKafka(builder, name, value));
    entry.tags().forEach((local, global) -> builder.tag(tags.tag(local), global));
    entry.peers().forEach(peer -> add(builder, peer, sandbox));
    entry.delegations().forEach(delegation -> add(builder, delegation));
    warnIfExpired(entry.address().location(), entry.address().value().expiry());
    entry
        .formerAddresses()
        .forEach(old -> old.location().checked(() -> builder.formerAddress(old.value())));
    entry.tuning().forEach(setting -> setting.accept(builder));
    try {
      node = builder.build(defcon);
    } catch (IllegalArgumentException e) {
      throw entry.location().error(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw Location.of(e instanceof FileSystemException named ? named.getFile() : entry.state())
          .error(Phrases.reasonFor(e));
    }
    renewals = new CertificateRenewals(entry, node, console);
  }

  /** Kafka ignores a setting that it does not know, and one of a plug-in's is no mistake. */
  private void setKafka(NodeBuilder builder, String name, Located<String> value) {
    value.location().checked(() -> builder.kafka(name, value.value()));
    Set<String> known = new HashSet<>(ProducerConfig.configNames());
    known.addAll(ConsumerConfig.configNames());
    String bare = name.replaceFirst("^(producer|consumer)\\.", "");
    if (bare.equals("compression.type") && !value.value().equals("none")) {
      warn(
          value.location(),
          "it has no effect, since encrypted records do not shrink; leave it out");
    }
    if (!known.contains(bare)) {
      String problem = "Kafka has no setting " + Phrases.quote(bare) + "; ";
      Phrases.didYouMean(bare, known)
          .ifPresent(question -> warn(value.location(), problem + question));
    }
  }

  private void add(NodeBuilder builder, PeerEntry peer, Sandbox sandbox) {
    peer.address().location().checked(() -> builder.peer(peer.name(), peer.address().value()));
    warnIfExpired(peer.address().location(), peer.address().value().expiry());
    peer.exports().forEach(filter -> builder.export(peer.name(), filter));
    for (NodeEntry.Permitted permit : peer.permits()) {
      Path jar = permit.jar().files().get(0);
      try {
        builder.permit(peer.name(), sandbox, jar, permit.times());
      } catch (IOException e) {
        throw permit.jar().location().error(jar + ": " + Phrases.reasonFor(e));
      } catch (UnitRejectedException e) {
        throw LoadedJars.refusal(permit.jar(), e, console);
      }
    }
  }

  private void add(NodeBuilder builder, Located<Delegation> delegation) {
    builder.delegation(delegation.value());
    TagName tag = delegation.value().tag();
    if (tag.kind() == TagName.Kind.NAMED && !entry.tags().containsValue(tag)) {
      warn(
          delegation.location(),
          "it is for " + tag + ", which no tag here is; check its name, and 'tags' under 'node'");
    }
  }

  private void warnIfExpired(Location location, Instant expiry) {
    if (!Instant.now().isBefore(expiry)) {
      warn(
          location,
          "the address expired at " + expiry + "; its node makes one with 'keygen --renew'");
    }
  }

  private void warn(Location location, String text) {
    console.message("warning", location.toString(), text);
  }

  private void tell(Incident incident) {
    if (incident.kind() == Incident.Kind.STORAGE) {
      listener.markFailed();
    }
    console.message(Phrases.hyphenated(incident.kind().name()), "node", incident.message());
  }

  /** Asks for the file's invocations, and begins to read. The units have been deployed. */
  void start() {
    for (PeerEntry peer : entry.peers()) {
      for (NodeEntry.Invoked unit : peer.invoked()) {
        UnitSpec spec = tags.spec(unit.powers(), UnitSpec.offered(unit.className()));
        answers.add(
            unit.location()
                .checked(() -> node.invoke(peer.name(), unit.name(), unit.sha256(), spec))
                .handle(
                    (none, refusal) -> {
                      if (refusal == null) {
                        console.message("deployed", peer.name(), unit.name());
                      } else {
                        listener.fail(unit.location().error(String.valueOf(refusal.getMessage())));
                      }
                      return null;
                    }));
      }
    }
    node.start();
  }

  /** Whether Kafka has all that was exported, and each invocation its answer, within that time. */
  boolean isDone(Duration timeout) {
    return node.flush(timeout) && answers.stream().allMatch(CompletableFuture::isDone);
  }

  @Override
  public void close() {
    renewals.close();
    node.close();
    answers.forEach(CompletableFuture::join);
    reportLoss();
    console.message(
        List.of(
            "node: exported "
                + node.exported()
                + ", imported "
                + node.imported()
                + (node.lost() == 0 ? "" : ", lost " + node.lost())
                + (node.setAside() == 0 ? "" : ", set aside " + node.setAside())),
        CommandConsole.document()
            .put("kind", "node")
            .put("exported", node.exported())
            .put("imported", node.imported())
            .put("lost", node.lost())
            .put("setAside", node.setAside()));
  }

  /** The one place where what the node has not delivered decides how the run ends. */
  private void reportLoss() {
    listener.lost(
        "node",
        Math.max(node.lost(), Math.min(1, node.count(Incident.Kind.LOST))),
        "they did not get from one node to another, as said above; a record that could not be read counts as one");
    if (node.setAside() > 0) {
      listener.fail(
          entry
              .location()
              .error(
                  node.setAside()
                      + " records are still set aside; cure the cause above and run again, or give"
                      + " them up by deleting their file in "
                      + entry.state().resolve("aside")));
    }
  }
}
