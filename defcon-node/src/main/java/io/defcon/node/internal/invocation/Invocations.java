package io.defcon.node.internal.invocation;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.host.UnitHandle;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.internal.transfer.DeployTerms;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.exporting.Exporter;
import io.defcon.node.internal.record.RecordItem;
import io.defcon.node.internal.rules.ImportRules;
import io.defcon.node.internal.rules.PeerClearance;
import io.defcon.node.internal.seal.NodeKeyPairs;
import io.defcon.node.internal.trust.Peer;
import io.defcon.remote.node.Incident;
import io.defcon.remote.trust.TagName;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;

/** Guarded invocation: asks peers to deploy units, and deploys those that its host permits. */
public final class Invocations {
  /** Of a peer, or of a deployment that a peer asks for. */
  public static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.-]{0,99}");

  private record Asked(Peer peer, long id) {}

  /** A peer's unit, the tags that it has power over, and the trust that its request came with. */
  private record InvokedUnit(Peer peer, UnitHandle unit, List<TagName> powers, long trustedUntil) {}

  private final NodeContext node;
  private final Defcon defcon;
  private final Exporter exporter;
  private final List<JarPermit> permits;
  private final Map<Asked, CompletableFuture<Void>> unanswered = new ConcurrentHashMap<>();

  private final Queue<InvokedUnit> invokedUnits = new ConcurrentLinkedQueue<>();

  /** Units that have ended count too, or a unit could signal by stopping. */
  private final Map<JarPermit, Integer> used = new HashMap<>();

  public Invocations(NodeContext node, Defcon defcon, Exporter exporter, List<JarPermit> permits) {
    this.node = node;
    this.defcon = defcon;
    this.exporter = exporter;
    this.permits = List.copyOf(permits);
  }

  /** Any thread. */
  public CompletableFuture<Void> ask(Peer peer, String name, String sha256, DeployTerms terms) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("Name the unit with letters, digits, '_', '.' and '-'.");
    } else if (!sha256.matches("\\p{XDigit}{64}")) {
      throw new IllegalArgumentException("Give the jar's SHA-256 as 64 hexadecimal digits.");
    }
    // The config is as secret as the input, and privileges would be in that node's hands.
    Label shown =
        Label.secret(terms.grants().stream().map(Map.Entry::getKey).toArray(Tag[]::new))
            .join(terms.input());
    if (!new PeerClearance(node, peer).covers(shown, node.clock().millis())) {
      throw new IllegalArgumentException(
          peer + " is not trusted with all that the unit reads and is granted. Delegate it first.");
    }
    Asked asked = new Asked(peer, NodeKeyPairs.randomLong());
    CompletableFuture<Void> answer = new CompletableFuture<>();
    unanswered.put(asked, answer);
    String hash = sha256.toLowerCase(Locale.ROOT);
    boolean open =
        exporter.post(
            peer,
            to -> {
              if (!to.isReachable()) {
                settle(asked, "The address of " + peer + " has expired. Get a new one.");
              } else if (!to.add(batch -> batch.request(asked.id, name, hash, terms))) {
                settle(asked, "The config is too large, or has a type that is not shared.");
              }
            });
    if (!open) {
      close();
    }
    return answer;
  }

  /** The importer's thread. */
  public void answered(Peer sender, RecordItem.Answer answer) {
    String refusal = TransferAccess.oneLine(TransferAccess.clip(answer.refusal()));
    settle(
        new Asked(sender, answer.id()), refusal.isEmpty() ? "" : sender + " refused: " + refusal);
  }

  /** Any thread. Nothing would end the peers' units later, so they end now. */
  public void close() {
    unanswered.keySet().forEach(asked -> settle(asked, "The node closed before the answer came."));
    for (InvokedUnit invoked = invokedUnits.poll();
        invoked != null;
        invoked = invokedUnits.poll()) {
      invoked.unit.undeploy();
    }
  }

  /** Any thread. Undeploys each unit whose peer is no longer trusted with what it was given. */
  public void evict(long now) {
    for (InvokedUnit invoked : List.copyOf(invokedUnits)) {
      boolean trusted =
          now < invoked.trustedUntil
              || invoked.powers.stream()
                  .allMatch(tag -> node.trust().trusts(invoked.peer.id, tag, now));
      if ((!trusted || invoked.peer.hasExpired(now)) && invokedUnits.remove(invoked)) {
        invoked.unit.undeploy();
        node.incidents()
            .report(
                Incident.Kind.EXPIRED,
                "'"
                    + invoked.unit.name()
                    + "' was undeployed, since the address of "
                    + invoked.peer
                    + " or its trust in a tag of that unit's has ended. Renew it, and invoke again.");
      }
    }
  }

  /** On a pool's thread, so that what the host has chained to it cannot hold the node up. */
  private void settle(Asked asked, String failure) {
    CompletableFuture<Void> answer = unanswered.remove(asked);
    if (answer != null) {
      answer
          .defaultExecutor()
          .execute(
              () -> {
                if (failure.isEmpty()) {
                  answer.complete(null);
                } else {
                  answer.completeExceptionally(new IllegalStateException(failure));
                }
              });
    }
  }

  /** The importer's thread, so the sender's later events find the unit. */
  public void serve(Peer sender, RecordItem.Request request, ImportRules rules) {
    String refusal = deploy(sender, request, rules);
    if (!refusal.isEmpty()) {
      node.incidents()
          .report(Incident.Kind.REFUSED, "A unit that " + sender + " asked for: " + refusal);
    }
    exporter.post(sender, to -> to.add(batch -> batch.answer(request.id(), refusal)));
  }

  /** Gives why not. The answer says nothing of what the unit then does. */
  private String deploy(Peer sender, RecordItem.Request request, ImportRules rules) {
    JarPermit permit =
        permits.stream()
            .filter(one -> one.peer().equals(sender.name) && one.sha256().equals(request.sha256()))
            .findFirst()
            .orElse(null);
    DeployTerms terms = request.terms();
    if (permit == null) {
      return "No jar with that SHA-256 is permitted to the node that asks.";
    } else if (used.getOrDefault(permit, 0) >= permit.times()) {
      return "The jar is permitted " + permit.times() + " times, and those are used up.";
    } else if (terms == null || !NAME.matcher(request.name()).matches()) {
      return "The name or a value of the config cannot be used. Share the same types on both nodes, and keep within VALUE_MIB.";
    } else if (!permit.jar().unitNames().contains(terms.className())) {
      return "The jar has no unit of that class, only " + permit.jar().unitNames() + ".";
    }
    Optional<TagName> overreach = rules.overreach(terms);
    if (overreach.isPresent()) {
      return "The node that asks is not trusted with " + overreach.get() + ".";
    }
    List<TagName> powers = ImportRules.powers(terms).map(node.tags()::nameOf).toList();
    try {
      UnitHandle unit =
          defcon.deploy(
              sender.name + ":" + request.name(),
              terms.applyTo(permit.jar().unitClass(terms.className())));
      invokedUnits.add(new InvokedUnit(sender, unit, powers, rules.trustedUntil(powers)));
    } catch (IllegalArgumentException | IllegalStateException e) {
      return "It cannot be deployed: " + e.getMessage();
    }
    used.merge(permit, 1, Integer::sum);
    return "";
  }
}
