package io.defcon.node.internal.rules;

import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.transfer.DeployTerms;
import io.defcon.internal.transfer.RawParts;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.trust.GlobalTagNames;
import io.defcon.node.internal.trust.Peer;
import io.defcon.node.internal.trust.TrustStore;
import io.defcon.remote.node.Incident;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.TagName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what is believed of one record. Any peer may write a part of any secrecy, as any unit
 * may. All that takes a privilege here takes trust there.
 */
public final class ImportRules {
  private final NodeContext node;
  private final GlobalTagNames tags;
  private final TrustStore trust;
  private final Peer sender;
  private final long now;

  /** They count for this record alone: see {@link TrustStore}. */
  private final List<Delegation> proofs;

  private final List<Delegation> expired = new ArrayList<>(0);

  private final Map<Tag, Boolean> trusted = new HashMap<>();
  private final IdentityHashMap<Label, Label> believed = new IdentityHashMap<>();
  private boolean reports = true;
  private Label lastClaimed = Label.PUBLIC;
  private Label lastBelieved = Label.PUBLIC;

  public ImportRules(NodeContext node, Peer sender, List<Delegation> proofs, long now) {
    this.node = node;
    this.tags = node.tags();
    this.trust = node.trust();
    this.sender = sender;
    this.proofs = proofs;
    this.now = now;
    for (Delegation proof : proofs) {
      if (proof.subject().equals(sender.id) && !TrustStore.holds(proof, now)) {
        expired.add(proof);
      }
    }
  }

  /** The same rules, which leave things out without telling the host. */
  public ImportRules unreported() {
    ImportRules quiet = new ImportRules(node, sender, proofs, now);
    quiet.reports = false;
    return quiet;
  }

  /**
   * The part with all its secrecy, and the endorsements and privileges that the sender may give.
   */
  @SuppressWarnings("ReferenceEquality")
  public // Only a short cut.
  Part admit(String name, Label claimed, Object value, List<Map.Entry<Tag, Privilege>> privileges) {
    if (claimed != lastClaimed) {
      lastBelieved = believed.computeIfAbsent(claimed, this::believe);
      lastClaimed = claimed;
    }
    Label label = lastBelieved;
    return RawParts.of(
        name,
        Label.of(label.secrecy(), label.integrity()), // Else == would show where a record ends.
        value,
        privileges.isEmpty()
            ? privileges
            : privileges.stream().filter(one -> may("grant", one.getKey())).toList());
  }

  private Label believe(Label claimed) {
    return claimed.minusIntegrity(
        claimed.integrity().stream().filter(tag -> !may("endorse with", tag)).toArray(Tag[]::new));
  }

  /**
   * The tag of a part's endorsement or privilege that the sender shows a delegation for, and that
   * has expired since. Null if there is none such.
   */
  public @Nullable TagName lapsedTag(Label claimed, List<Map.Entry<Tag, Privilege>> privileges) {
    if (expired.isEmpty()) {
      return null;
    }
    return Stream.concat(claimed.integrity().stream(), privileges.stream().map(Map.Entry::getKey))
        .filter(tag -> expired.stream().anyMatch(proof -> proof.tag().covers(tags.nameOf(tag))))
        .filter(tag -> !isTrusted(tag))
        .findFirst()
        .map(tags::nameOf)
        .orElse(null);
  }

  /** As for a unit: it takes what writing the part took and, for another's part, seeing it. */
  public boolean mayDelete(Part part, boolean sendersOwn) {
    Label label = part.label();
    return Stream.concat(
            label.integrity().stream(), sendersOwn ? Stream.empty() : label.secrecy().stream())
        .allMatch(tag -> may("delete a part that is labelled with", tag));
  }

  /**
   * A tag that a unit on these terms would read or have power over, and the sender has no say in.
   */
  public Optional<TagName> overreach(DeployTerms terms) {
    return powers(terms).filter(tag -> !isTrusted(tag)).map(tags::nameOf).findFirst();
  }

  /** When the sender's trust in one of these tags ends, unless it is renewed. */
  public long trustedUntil(List<TagName> names) {
    long until = Long.MAX_VALUE;
    for (TagName name : names) {
      long ofTag = trust.until(sender.id, name, now);
      for (Delegation proof : proofs) {
        ofTag = proves(proof, name) ? Math.max(ofTag, proof.expiry().toEpochMilli()) : ofTag;
      }
      until = Math.min(until, ofTag);
    }
    return until;
  }

  /** Input integrity and output secrecy only narrow what a unit can do. */
  public static Stream<Tag> powers(DeployTerms terms) {
    return Stream.of(
            terms.input().secrecy().stream(),
            terms.output().integrity().stream(),
            terms.declassified().stream(),
            terms.grants().stream().map(Map.Entry::getKey))
        .flatMap(some -> some);
  }

  private boolean may(String action, Tag tag) {
    if (isTrusted(tag)) {
      return true;
    } else if (!reports) {
      return false;
    }
    node.incidents()
        .report(
            Incident.Kind.UNTRUSTED,
            sender
                + " may not "
                + action
                + " "
                + tags.nameOf(tag)
                + ", so that was left out. If it should, give it a delegation.");
    return false;
  }

  private boolean isTrusted(Tag tag) {
    return trusted.computeIfAbsent(
        tag,
        any -> {
          TagName name = tags.nameOf(tag);
          return trust.trusts(sender.id, name, now)
              || proofs.stream().anyMatch(proof -> proves(proof, name));
        });
  }

  private boolean proves(Delegation proof, TagName name) {
    return proof.subject().equals(sender.id)
        && proof.tag().covers(name)
        && TrustStore.holds(proof, now);
  }
}
