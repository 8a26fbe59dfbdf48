package io.defcon.internal.flow;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.defcon.EventHandler;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Privilege;
import io.defcon.PrivilegeException;
import io.defcon.Tag;
import io.defcon.internal.sandbox.Compartments;
import io.defcon.internal.sandbox.SafeText;
import org.jspecify.annotations.Nullable;

/** The labels and privileges of a unit or port, and the rules for using them. */
@SuppressWarnings(
    "ReferenceEquality") // Each use is a short cut, or of an object that has no equals.
public abstract class Principal {
  /** What kind of party this is. */
  public enum Kind {
    UNIT,
    /** Cannot change its input label, or its successor would start lower than it ended. */
    INSTANCE,
    /** Holds every privilege. */
    PORT
  }

  /** The two sets of the input label, so that the usual check reads no other object. */
  private @Nullable Object inSecrecy;

  private @Nullable Object inIntegrity;

  /** How often the input label has changed. */
  long inVersion;

  /** Null while all the names that it has used seem to be literals. */
  private volatile @Nullable NameAliases aliases;

  /** How many events it has been handed. Written by the thread that runs its callbacks. */
  public long deliveries;

  /** Its number in its worker's {@link Compartments}, once it takes direct calls. */
  protected int compartmentNumber;

  /** How often the output label has changed. It stops at the largest int. */
  int outVersion;

  private int draftStamp;

  /** What its events know it by. */
  public final Author author;

  private final Kind kind;
  public final Quota quota;

  private Privileges privileges = new Privileges();

  /** What it held when it ended, if it may have a successor. */
  private @Nullable Privileges bequest;

  // Written under the lock, so that labels() never gives a raised input with an old output.
  private Label in;
  private Label out;

  /** Makes one without privileges. */
  protected Principal(Kind kind, Labels labels, Quota quota, Author author) {
    this.author = author;
    author.principal = this;
    this.kind = kind;
    this.in = labels.in();
    this.out = labels.out();
    this.inSecrecy = API.secrecy(in);
    this.inIntegrity = API.integrity(in);
    this.quota = quota;
    this.draftStamp = newDraftStamp();
  }

  /** Runs a handler as one callback, and releases its changes. On the worker. */
  public abstract void deliver(EventHandler handler, ReceivedEvent event);

  /**
   * Readies it for a {@link DeliveryRound} to call its handlers itself, if it can be. That then
   * calls the next two if need be. On the worker.
   */
  protected boolean prepareDirectCalls() {
    return false;
  }

  /** Such a handler threw. The callback is still running. */
  protected void handlerThrew(Throwable thrown) {
    throw new IllegalStateException("It takes no direct calls.", thrown);
  }

  /** Such a callback has returned, and its thread was signalled. */
  protected void finishDelivery() {
    throw new IllegalStateException("It takes no direct calls.");
  }

  /** It is about to make its first change through a handle that it has received. */
  protected void changing(ReceivedEvent event) {}

  /** Tells the host that a privilege was missing, before the unit can catch the exception. */
  public abstract void denied(String message);

  /** Tells the host that a limit took effect. */
  public abstract void limitReached(Limit limit, String effect);

  /** A privilege that it lacked is about to be given. */
  protected void granting(Tag tag, Privilege privilege) {}

  /**
   * Whether a part is visible to it now, through a subscription that asks for these endorsements.
   */
  final boolean sees(Label part, @Nullable Label endorsers) {
    return (seesPlainly(API.secrecy(part), API.integrity(part)) || part.canFlowTo(in))
        && isEndorsed(part, endorsers);
  }

  /** True only if a label with these two sets can flow to the input label. It compares pointers. */
  final boolean seesPlainly(@Nullable Object secrecy, @Nullable Object integrity) {
    return (secrecy == null || secrecy == inSecrecy)
        && (inIntegrity == null || inIntegrity == integrity);
  }

  private static boolean isEndorsed(Label part, @Nullable Label endorsers) {
    return endorsers == null
        || API.integrity(part) == API.integrity(endorsers)
        || part.integrity().containsAll(endorsers.integrity());
  }

  /** The same rule as a label: those parts are visible that can flow to it. */
  final Label viewer(@Nullable Label endorsers) {
    return narrow(in, endorsers);
  }

  static Label narrow(Label label, @Nullable Label endorsers) {
    return endorsers == null
        ? label
        : label.plusIntegrity(endorsers.integrity().toArray(new Tag[0]));
  }

  /** A name of the same text, which is quicker to find if it can be. */
  final String interned(String name) {
    NameAliases known = aliases;
    return known == null ? name : known.interned(name);
  }

  /** It has used a name that is no literal. */
  final void expectAliases() {
    if (aliases == null) {
      aliases = new NameAliases();
    }
  }

  /** What a {@link Draft} that is made now is to remember of the output label. */
  public final int draftStamp() {
    return draftStamp;
  }

  private int newDraftStamp() {
    return outVersion < Integer.MAX_VALUE
            && quota.parts >= Draft.FREE_PARTS
            && API.size(out) <= quota.tags
        ? outVersion
        : Draft.UNSTAMPED;
  }

  /** The label of a part that it writes with this one, or with none. */
  final Label labelFor(@Nullable Label label) {
    return label == null ? out : checkSize(label.join(out));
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
    String clipped = SafeText.clip(requireNonNull(name, "name"));
    Privileges creator = privileges == Privileges.ENDED ? new Privileges() : privileges;
    return new TagState(clipped, creator);
  }

  /** Whether the privilege is held. */
  public boolean holds(Tag tag, Privilege privilege) {
    return (Privileges.held(privileges, tag) & Privileges.bit(privilege)) != 0 || kind == Kind.PORT;
  }

  /** Gives a privilege. The caller has checked that its source could pass it on. */
  public void grant(Tag tag, Privilege privilege) {
    Privileges own = privileges;
    int held = Privileges.held(own, tag);
    if ((held & Privileges.bit(privilege)) == 0 && kind != Kind.PORT && own != Privileges.ENDED) {
      granting(tag, privilege);
      Privileges.set(own, tag, held | Privileges.bit(privilege));
    }
  }

  final void grantAll(CarriedPrivilege first) {
    for (CarriedPrivilege carried = first; carried != null; carried = carried.next()) {
      grant(carried.tag(), carried.privilege());
    }
  }

  /** Takes a privilege away. */
  public void drop(Tag tag, Privilege privilege) {
    Privileges own = privileges;
    int held = Privileges.held(own, tag);
    if ((held & Privileges.bit(privilege)) != 0) {
      Privileges.set(own, tag, held & ~Privileges.bit(privilege));
    }
  }

  /** Takes all privileges away, for good. */
  public void end() {
    privileges.end();
    privileges = Privileges.ENDED;
    author.principal = null;
  }

  /** As {@link #end}, but keeps them for {@link #inherit}. */
  public void bequeath() {
    author.principal = null;
    bequest = privileges;
    privileges = Privileges.ENDED;
  }

  /** The labels of the unit that takes this one's place: those that it ended with. */
  public Labels successorLabels() {
    return labels();
  }

  /**
   * The labels with which a predecessor goes on, since this unit has ended in its start. The
   * failure can depend on all that it read, so what it could not have undone itself stands.
   */
  public Labels fallbackLabels(Labels before) {
    Label newIn = before.in();
    Label newOut = before.out();
    for (Tag tag : in.join(out).secrecy()) {
      if (!endedWith(tag, Privilege.REMOVE)) {
        boolean read = in.secrecy().contains(tag) && !newIn.secrecy().contains(tag);
        newIn = read ? newIn.plusSecrecy(tag) : newIn;
        newOut = read || out.secrecy().contains(tag) ? newOut.plusSecrecy(tag) : newOut;
      }
    }
    for (Tag tag : before.in().integrity()) {
      if (!in.integrity().contains(tag) && !endedWith(tag, Privilege.ADD)) {
        newIn = newIn.minusIntegrity(tag);
        newOut = newOut.minusIntegrity(tag);
      }
    }
    for (Tag tag : before.out().integrity()) {
      if (!out.integrity().contains(tag) && !endedWith(tag, Privilege.ADD)) {
        newOut = newOut.minusIntegrity(tag);
      }
    }
    return new Labels(newIn, newOut);
  }

  private boolean endedWith(Tag tag, Privilege privilege) {
    return (Privileges.held(requireNonNull(bequest), tag) & Privileges.bit(privilege)) != 0;
  }

  /** Joins each of its labels with another. */
  protected final void raise(Labels to) {
    set(in.join(to.in()), out.join(to.out()));
  }

  /** Takes the privileges that its predecessor ended with, or shares those that it still has. */
  public void inherit(Principal predecessor) {
    privileges = requireNonNullElse(predecessor.bequest, predecessor.privileges);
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

  /** The same for the bytes of one event or request. */
  public void checkBytes(long wanted) {
    if (wanted > quota.valueBytes) {
      throw refuse(
          Limit.VALUE_MIB,
          "Values count as if written out in full, so what they hold twice counts twice. Send less at a time");
    }
  }

  /** Tells the host that a limit has been reached, and gives the exception for the unit. */
  public LimitExceededException refuse(Limit limit) {
    return refuse(limit, "Use fewer");
  }

  private LimitExceededException refuse(Limit limit, String cure) {
    String message =
        "The limit "
            + limit
            + " is "
            + quota.count(limit)
            + ". "
            + cure
            + ", or ask the host to raise it.";
    limitReached(limit, message);
    LimitExceededException refusal = new LimitExceededException(message);
    API.setLimit(refusal, limit);
    return refusal;
  }

  private Label checkSize(Label label) {
    if (API.size(label) > quota.tags) {
      throw refuse(Limit.TAGS_PER_LABEL);
    }
    return label;
  }

  /** Stands for this principal, and keeps nothing of it alive once it has ended. */
  Object identity() {
    return privileges;
  }

  private synchronized void set(Label newIn, Label newOut) {
    inVersion += newIn == in ? 0 : 1;
    outVersion += newOut == out || outVersion == Integer.MAX_VALUE ? 0 : 1;
    in = newIn;
    inSecrecy = API.secrecy(newIn);
    inIntegrity = API.integrity(newIn);
    out = newOut;
    draftStamp = newDraftStamp();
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
    denied(reason);
    return new PrivilegeException(reason + " Change the label, or ask the host for another gate.");
  }

  private void require(Tag tag, Privilege privilege, String action) {
    if (!holds(tag, privilege)) {
      throw lacks(tag, action + " needs " + privilege + " over ");
    }
  }

  private PrivilegeException lacks(Tag tag, String need) {
    denied(need + "'" + TagState.nameOf(tag) + "'");
    return new PrivilegeException(
        need + tag + ". Get it from a grant or from a part that carries it.");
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
