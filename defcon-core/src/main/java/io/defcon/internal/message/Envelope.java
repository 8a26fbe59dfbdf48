package io.defcon.internal.message;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.internal.flow.Author;
import io.defcon.internal.flow.Draft;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.index.Index;
import io.defcon.internal.index.IndexNode;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** An event with what the workers need to know of it. They all share the one object. */
public final class Envelope extends Draft implements WorkerMessage {
  private static final int BY_WORKER = 1;
  private static final int FIRST_ANSWER = 2;
  private static final int TRACED = 4;

  /** 0 until it has been given its cause, if it has one. See {@code WorkerOutbox}. */
  private byte origin;

  /** Where its sender's look at the index stopped, and the version that the index had. */
  private @Nullable IndexNode found;

  private int foundIn;

  /** Set while it is being put in the queues of several workers. */
  public volatile boolean sending;

  /** Written before it is sent, or under the lock of its history. */
  private @Nullable Notes notes;

  /** What few events have. */
  private static final class Notes {
    private static final ReleaseMessage[] NONE_SENT = {};
    private static final int[] NONE_DISPATCHED = {};
    private static final BitSet[] NONE_TAKEN = {};

    @Nullable CauseChain cause;
    @Nullable Instant time;
    volatile @Nullable Object crossings;

    /** By revision, from 1. Two threads may send theirs out of order. */
    @Nullable ReleaseMessage[] sent = NONE_SENT;

    /**
     * The last revision that each worker has dispatched, and which releases' messages it has taken.
     */
    int[] dispatched = NONE_DISPATCHED;

    BitSet[] taken = NONE_TAKEN;

    /** The highest revision that has been recorded. */
    int recorded;

    /** A worker that is added meanwhile is not sent the releases up to a revision. */
    void extend(int workers, int revision) {
      int known = dispatched.length;
      if (known < workers) {
        dispatched = Arrays.copyOf(dispatched, workers);
        taken = Arrays.copyOf(taken, workers);
        for (int i = known; i < workers; i++) {
          dispatched[i] = revision;
          taken[i] = new BitSet();
        }
      }
    }
  }

  /** A new event of a unit's or port's. */
  public static Envelope draft(Principal owner) {
    // With nothing to read between the allocation and its stores, the JIT leaves out their
    // barriers.
    Author author = owner.author;
    Label out = owner.out();
    int stamp = owner.draftStamp();
    return new Envelope(owner, author, out, stamp);
  }

  private Envelope(Principal owner, Author author, Label out, int stamp) {
    super(owner, author, out, stamp);
  }

  /** An event that was published elsewhere or earlier. */
  public Envelope(LabelledPart[] parts, SenderRole role) {
    super(parts, role.newAuthor());
  }

  /** The event that a state belongs to. */
  public static Envelope of(EventParts state) {
    return (Envelope) state.event();
  }

  /** The message that made a state. */
  public static WorkerMessage senderOf(EventParts state) {
    Envelope event = of(state);
    if (state.revision() == 0) {
      return event;
    }
    synchronized (event.history()) {
      return requireNonNull(event.notes().sent[state.revision() - 1]);
    }
  }

  /** Before it is sent from a worker. Takes whether its role has answered that cause already. */
  public void trace(@Nullable CauseChain eventCause, boolean again) {
    trace(eventCause);
    origin = (byte) (TRACED | BY_WORKER | (again ? 0 : FIRST_ANSWER));
  }

  /** Before it is sent from another thread. */
  public void trace(@Nullable CauseChain eventCause) {
    origin = TRACED;
    if (eventCause != null) {
      notes().cause = eventCause;
    }
  }

  public boolean isTraced() {
    return origin != 0;
  }

  /** Before it is sent: takes the first steps of the worker's search. */
  public void lookUp(Index index) {
    foundIn = index.version();
    found = index.descend(this);
  }

  /** The worker. What {@link Index#descend} gives now. */
  public @Nullable IndexNode descend(Index index) {
    return foundIn == index.version() ? found : index.descend(this);
  }

  /** Whether a worker published and traced it. */
  public boolean isInternal() {
    return (origin & BY_WORKER) != 0;
  }

  /** Whether its role may have published another in answer to the same thing. */
  public boolean multiplies() {
    return (origin & FIRST_ANSWER) == 0;
  }

  /** Before it is sent. */
  public void setTime(@Nullable Instant time) {
    if (time != null) {
      notes().time = time;
    }
  }

  private Notes notes() {
    if (notes == null) {
      notes = new Notes();
    }
    return notes;
  }

  /** What a node knows of its copies on other nodes. */
  public @Nullable Object crossings() {
    synchronized (history()) {
      return notes == null ? null : notes.crossings;
    }
  }

  /** Keeps that. */
  public void noteCrossings(Object crossings) {
    synchronized (history()) {
      notes().crossings = crossings;
    }
  }

  public void record(ReleaseMessage release, int workers) {
    int revision = release.state().revision();
    synchronized (history()) {
      Notes own = notes();
      own.extend(workers, own.dispatched.length == 0 ? 0 : Math.max(own.recorded, revision - 1));
      own.recorded = Math.max(own.recorded, revision);
      if (revision > own.sent.length) {
        own.sent = Arrays.copyOf(own.sent, 2 * revision);
      }
      own.sent[revision - 1] = release;
    }
  }

  /** Counts the states up to this one as dispatched. Before any worker knows of the event. */
  public void skipTo(int revision, int workers) {
    synchronized (history()) {
      notes().extend(workers, revision);
      Arrays.fill(notes().dispatched, revision);
    }
  }

  public void markTaken(int worker, int revision) {
    synchronized (history()) {
      notes().extend(worker + 1, Math.max(notes().recorded, revision) - 1);
      notes().taken[worker].set(revision);
    }
  }

  /**
   * The next release for a worker to dispatch, or null. Going by number keeps the order of merging.
   * Waiting for each one's own message keeps a secret release from bringing a public one forward.
   */
  public @Nullable ReleaseMessage nextRelease(int worker) {
    synchronized (history()) {
      Notes own = notes();
      int revision = own.dispatched[worker] + 1;
      if (!own.taken[worker].get(revision)) {
        return null;
      }
      own.dispatched[worker] = revision;
      return own.sent[revision - 1];
    }
  }

  @Override
  public EventParts state() {
    return this;
  }

  @Override
  public SenderRole role() {
    return SenderRole.of(author);
  }

  @Override
  public @Nullable CauseChain cause() {
    Notes own = notes;
    return own == null ? null : own.cause;
  }

  @Override
  public @Nullable Instant time() {
    Notes own = notes;
    return own == null ? null : own.time;
  }
}
