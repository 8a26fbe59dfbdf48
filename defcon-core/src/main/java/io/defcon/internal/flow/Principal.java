package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Privilege;
import io.defcon.PrivilegeException;
import io.defcon.Tag;
import org.jspecify.annotations.Nullable;

/** The labels and privileges of a unit or port, and the rules for using them. */
public final class Principal extends Viewpoint {
  /** What kind of party this is. */
  public enum Kind {
    UNIT,
    /** Cannot change its input label, or its successor would start lower than it ended. */
    INSTANCE,
    /** Holds every privilege. */
    PORT
  }

  private final Kind kind;
  private final Quota quota;
  private final Warden warden;
  private Privileges privileges = new Privileges();

  /** What it held when it ended, if it may have a successor. */
  private @Nullable Privileges bequest;

  // Written under the lock, so that labels() never gives a raised input with an old output.
  private Label in;
  private Label out;

  /** How many parts it added to its last event, and so is likely to add to the next. */
  int usualParts;

  /** Makes one without privileges. */
  public Principal(Kind kind, Labels labels, Quota quota, Warden warden) {
    this.kind = kind;
    this.in = labels.in();
    this.out = labels.out();
    this.quota = quota;
    this.warden = warden;
  }

  /** The input label. */
  public Label in() {
    return in;
  }

  /** The output label. */
  public Label out() {
    return out;
  }

  /** Both labels at one moment, from any thread. */
  public synchronized Labels labels() {
    return new Labels(in, out);
  }

  /** The state for a tag that this unit creates, which gives it all four privileges. */
  public TagState newTagState(String name) {
    return new TagState(name, privileges);
  }

  /** Whether the privilege is held. */
  public boolean holds(Tag tag, Privilege privilege) {
    return (privileges.over(tag) & Privileges.bit(privilege)) != 0 || kind == Kind.PORT;
  }

  /** Gives a privilege. The caller has checked that its source could pass it on. */
  public void grant(Tag tag, Privilege privilege) {
    int held = privileges.over(tag);
    if ((held & Privileges.bit(privilege)) == 0 && kind != Kind.PORT) {
      warden.granting(tag, privilege);
      privileges.set(tag, held | Privileges.bit(privilege));
    }
  }

  /** Takes a privilege away. */
  public void drop(Tag tag, Privilege privilege) {
    if (holds(tag, privilege)) {
      privileges.set(tag, privileges.over(tag) & ~Privileges.bit(privilege));
    }
  }

  /** Takes all privileges away, for good. */
  public void end() {
    privileges.end();
  }

  /** As {@link #end}, but keeps them for {@link #inherit}. */
  public void bequeath() {
    bequest = privileges;
    privileges = new Privileges();
    privileges.end();
  }

  /** Takes the privileges that another ended with. The caller has given this one its labels too. */
  public void inherit(Principal predecessor) {
    privileges = requireNonNull(predecessor.bequest);
    predecessor.bequest = null;
  }

  /** Changes the output label. */
  public void changeOut(LabelChange change, Tag tag) {
    require(tag, needed(change), "Changing the output label");
    set(in, changed(out, change, tag));
  }

  /** Changes both labels. */
  public void changeInOut(LabelChange change, Tag tag) {
    checkInputMayChange();
    require(tag, needed(change), "Changing both labels");
    set(changed(in, change, tag), changed(out, change, tag));
  }

  /** Changes the input label. Either way this lets data cross between the two, so it needs both. */
  public void changeIn(LabelChange change, Tag tag) {
    checkInputMayChange();
    require(tag, Privilege.ADD, "Changing the input label alone");
    require(tag, Privilege.REMOVE, "Changing the input label alone");
    set(changed(in, change, tag), out);
  }

  /** Throws unless the privilege may be passed on. */
  public void checkMayDelegate(Tag tag, Privilege privilege) {
    requireNonNull(privilege, "privilege");
    boolean adds = privilege == Privilege.ADD || privilege == Privilege.DELEGATE_ADD;
    Privilege authority = adds ? Privilege.DELEGATE_ADD : Privilege.DELEGATE_REMOVE;
    require(tag, authority, "Passing on this privilege");
  }

  /** The labels of a child whose spec names these. */
  public Labels childLabels(Label input, Label output) {
    for (Tag tag : input.secrecy()) {
      if (!in.secrecy().contains(tag)) {
        require(tag, Privilege.ADD, "Starting a child that reads more than its parent");
      }
    }
    Labels child = labels().child(input, output);
    checkSize(child.in());
    checkSize(child.out());
    return child;
  }

  /** Throws, and tells the host, if {@code wanted} is past the limit. */
  public void checkLimit(Limit limit, long wanted) {
    if (wanted > quota.count(limit)) {
      throw refuse(limit);
    }
  }

  /** Tells the host that a limit has been reached, and gives the exception for the unit. */
  public LimitExceededException refuse(Limit limit) {
    String message =
        "The limit "
            + limit
            + " is "
            + quota.count(limit)
            + ". Use fewer, or ask the host to raise it.";
    warden.limitReached(limit, message);
    return new LimitExceededException(message);
  }

  Label checkSize(Label label) {
    if ((long) label.secrecy().size() + label.integrity().size() > quota.tags) {
      throw refuse(Limit.TAGS_PER_LABEL);
    }
    return label;
  }

  /** Stands for this principal, and keeps nothing of it alive once it has ended. */
  Object identity() {
    return privileges;
  }

  Quota quota() {
    return quota;
  }

  Warden warden() {
    return warden;
  }

  private synchronized void set(Label newIn, Label newOut) {
    in = newIn;
    out = newOut;
  }

  private void checkInputMayChange() {
    if (kind == Kind.INSTANCE) {
      throw new IllegalStateException(
          "A managed instance cannot change its input label. Start a child for that work.");
    }
  }

  /** A stateless gate takes each request at its caller's own secrecy. */
  public void checkMayCall(String gate, Label request, Label reply, boolean stateless) {
    Label accepted = stateless ? Label.of(out().secrecy(), request.integrity()) : request;
    if (!out().canFlowTo(accepted)) {
      throw deny("The output label cannot flow to the request label of the gate '" + gate + "'.");
    } else if (!reply.canFlowTo(in())) {
      throw deny("The reply label of the gate '" + gate + "' cannot flow to the input label.");
    }
  }

  private PrivilegeException deny(String reason) {
    warden.denied(reason);
    return new PrivilegeException(reason + " Change the label, or ask the host for another gate.");
  }

  private void require(Tag tag, Privilege privilege, String action) {
    if (!holds(tag, privilege)) {
      String need = action + " needs " + privilege + " over ";
      warden.denied(need + "'" + TagState.nameOf(tag) + "'");
      throw new PrivilegeException(
          need + tag + ". Get it from a grant or from a part that carries it.");
    }
  }

  private static Privilege needed(LabelChange change) {
    return switch (change) {
      case ADD_SECRECY, ADD_INTEGRITY -> Privilege.ADD;
      case REMOVE_SECRECY, REMOVE_INTEGRITY -> Privilege.REMOVE;
    };
  }

  private Label changed(Label label, LabelChange change, Tag tag) {
    return switch (change) {
      case ADD_SECRECY -> checkSize(label.plusSecrecy(tag));
      case ADD_INTEGRITY -> checkSize(label.plusIntegrity(tag));
      case REMOVE_SECRECY -> label.minusSecrecy(tag);
      case REMOVE_INTEGRITY -> label.minusIntegrity(tag);
    };
  }
}
