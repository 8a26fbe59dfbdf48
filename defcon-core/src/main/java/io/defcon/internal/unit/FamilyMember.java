package io.defcon.internal.unit;

import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.host.Auditor;
import io.defcon.host.UnitInfo;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.report.UnitIdentity;
import org.jspecify.annotations.Nullable;

/** Who a unit is in its family, and what the host is told of it. */
public abstract class FamilyMember extends CallbackRunner {
  public final Entropy entropy;
  public final Family family;

  FamilyMember(
      Kind kind, Labels labels, Family family, SenderRole role, Class<?> type, Entropy entropy) {
    super(kind, labels, family, role, type);
    this.family = family;
    this.entropy = entropy;
  }

  public final SenderRole role() {
    return SenderRole.of(author);
  }

  /** Any thread. */
  public final UnitInfo info() {
    Labels labels = labels();
    return new UnitIdentity(family.name, role().name(), labels.in(), labels.out());
  }

  /** Takes a tag that it has just made. */
  final Tag created(Tag made) {
    audit(Auditor.Kind.TAG_CREATED, made, "with all privileges");
    return made;
  }

  /** The detail is made into text only if there is a trail. */
  public final void audit(Auditor.Kind kind, @Nullable Tag tag, Object detail) {
    if (audited) {
      family.reports.audit(this, kind, tag, detail);
    }
  }

  @Override
  protected final void granting(Tag tag, Privilege privilege) {
    if (!ended) {
      audit(Auditor.Kind.GRANTED, tag, privilege);
    }
  }

  /** A gate threw, on this unit's thread. If the unit left it no room, that is an overrun. */
  final void gateFailed(String gate, Throwable fault) {
    if (sandboxed && (fault instanceof StackOverflowError || fault instanceof OutOfMemoryError)) {
      threw(fault, false);
    }
    family.reports.gateFailed(this, gate, fault);
  }

  @Override
  final void log(String line) {
    family.reports.log(this, line);
  }

  @Override
  public final void denied(String message) {
    family.reports.denied(this, message);
  }

  @Override
  public final void limitReached(Limit limit, String effect) {
    family.reports.limitReached(this, limit, effect);
  }

  @Override
  final long nextSeed() {
    return entropy.nextLong();
  }

  @Override
  final void threadGivenUp() {
    family.threadGivenUp();
  }
}
