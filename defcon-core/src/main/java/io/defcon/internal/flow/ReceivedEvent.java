package io.defcon.internal.flow;

import io.defcon.Event;
import io.defcon.Label;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One delivery: a state of an event, and the receiver's changes, which are private until release.
 */
@SuppressWarnings("ReferenceEquality") // What is only equal takes the longer way to the same end.
public non-sealed class ReceivedEvent implements Handle {
  // What judgedAt is when every read needs its own check. The second also ends all writing,
  // though changes that were made can still be released.
  private static final long UNJUDGED = -1;
  static final long READ_ONLY = -2;

  private final Principal owner;

  /** The state that was dispatched, or the private copy once there is one. */
  private EventParts parts;

  /**
   * The version of the owner's input label at which the state's first label was found to be
   * visible. While that is current, {@linkplain PlainNames plain} parts need no other check.
   */
  long judgedAt;

  private @Nullable Changes changes;

  /** A private copy of a state, and which of that state's parts it has lost. */
  private static final class Changes {
    final EventParts dispatched;
    final Draft copy;
    final List<LabelledPart> deleted = new ArrayList<>(0);
    boolean released;

    /** From the first deletion on: the state's parts by their positions in the copy, with gaps. */
    private @Nullable List<@Nullable LabelledPart> kept;

    Changes(EventParts dispatched, Principal owner) {
      this.dispatched = dispatched;
      List<LabelledPart> earlier = dispatched.event().history().addedBy(owner);
      this.copy =
          new Draft(owner) {
            @Override
            int addedEarlier() {
              return earlier.size();
            }

            @Override
            void deleting(int position) {
              lose(position);
            }

            @Override
            void renumbered() {
              if (kept != null) {
                kept.removeIf(Objects::isNull);
              }
            }
          };
      copy.beginWith(dispatched);
      copy.bytes = Handle.bytesOfAll(earlier);
    }

    private void lose(int position) {
      if (kept == null) {
        kept = new ArrayList<>(Arrays.asList(dispatched.shared()));
      }
      LabelledPart part = position < kept.size() ? kept.set(position, null) : null;
      if (part != null) {
        deleted.add(part);
      }
    }
  }

  /** For a subscription that asks for no more integrity than the input label has. */
  ReceivedEvent(Principal owner, EventParts state, long judgedAt) {
    this.owner = owner;
    this.parts = state;
    this.judgedAt = judgedAt;
  }

  /** A handle on a state. Takes the integrity that the subscription asks for besides, if any. */
  public static ReceivedEvent on(EventParts state, Principal owner, @Nullable Label endorsers) {
    Label first = state.firstLabel;
    long judgedAt = first != null && owner.sees(first, endorsers) ? owner.inVersion : UNJUDGED;
    return endorsers == null
        ? new ReceivedEvent(owner, state, judgedAt)
        : new ReceivedEvent(owner, state, judgedAt) {
          @Override
          public View view() {
            return new View(owner, parts(), endorsers);
          }
        };
  }

  /** The event as a delivery, if it is this principal's to release. */
  public static ReceivedEvent of(Principal principal, Event event) {
    if (Handle.ownedBy(principal, event) instanceof ReceivedEvent received) {
      return received;
    }
    throw new IllegalStateException("Only a received event can be released. Publish this one.");
  }

  /** The state that was dispatched. */
  public EventParts state() {
    return changes == null ? parts : changes.dispatched;
  }

  /** Whether there may be something to release. */
  public boolean isChanged() {
    return changes != null && !changes.released;
  }

  /** Merges the changes into the event. Gives the new state, unless there were none. */
  public @Nullable EventParts release() {
    Changes made = changes;
    judgedAt = READ_ONLY;
    if (made == null || made.released) {
      return null;
    }
    made.released = true;
    // The unit may have read secrets since it added a part, or asked for a deletion.
    Label out = owner.out();
    made.copy.raiseAdded(out);
    List<LabelledPart> deleted = new ArrayList<>(made.deleted);
    deleted.removeIf(part -> !out.canFlowTo(part.label()));
    return made.dispatched.event().history().merge(owner.identity(), deleted, made.copy.added());
  }

  /** Drops the changes that were not released, and makes the handle read-only. */
  public void abandon() {
    if (changes != null && !changes.released) {
      parts = changes.dispatched;
      changes = null;
    }
    judgedAt = READ_ONLY;
  }

  @Override
  public EventParts preview() {
    Draft copy = new Draft(NoOwner.INSTANCE);
    copy.copyFrom(parts);
    return copy;
  }

  @Override
  public Principal owner() {
    return owner;
  }

  @Override
  public EventParts parts() {
    return parts;
  }

  @Override
  public View view() {
    return new View(owner, parts, null);
  }

  @Override
  public Draft writable() {
    if (judgedAt == READ_ONLY) {
      throw Handle.readOnly("released");
    } else if (changes == null) {
      owner.changing(this);
      changes = new Changes(parts, owner);
      parts = changes.copy;
      judgedAt = UNJUDGED;
    }
    return changes.copy;
  }

  @Override
  public final long getLong(String partName) {
    String name = owner.interned(partName);
    EventParts state = parts;
    PlainNames plain = state.shape;
    if (isJudged(name)) {
      if (name == plain.long0) {
        return state.number0;
      } else if (name == plain.long1) {
        return state.number1;
      } else if (name == plain.long2) {
        return state.number2;
      } else if (name == plain.long3) {
        return state.number3;
      }
    }
    return view().getLong(name);
  }

  @Override
  public final double getDouble(String partName) {
    String name = owner.interned(partName);
    EventParts state = parts;
    PlainNames plain = state.shape;
    if (isJudged(name)) {
      if (name == plain.double0) {
        return Double.longBitsToDouble(state.number0);
      } else if (name == plain.double1) {
        return Double.longBitsToDouble(state.number1);
      } else if (name == plain.double2) {
        return Double.longBitsToDouble(state.number2);
      } else if (name == plain.double3) {
        return Double.longBitsToDouble(state.number3);
      }
    }
    return view().getDouble(name);
  }

  @Override
  public final <T> T get(String partName, Class<T> type) {
    String name = owner.interned(partName);
    Object value = isJudged(name) ? parts.plainObject(name) : null;
    return type.isInstance(value) ? type.cast(value) : view().get(name, type);
  }

  private boolean isJudged(@Nullable String name) {
    return judgedAt == owner.inVersion && name != null;
  }

  @Override
  public Event delPart(Label label, String name) {
    writable().delete(label, name, this);
    return this;
  }

  /**
   * As {@link #visibleParts}. Until it is changed, all receivers get the same object for a part.
   */
  @Override
  public List<LabelledPart> visibleParts() {
    if (changes != null) {
      return view().visibleParts();
    }
    List<LabelledPart> visible = new ArrayList<>(Arrays.asList(parts.shared()));
    View view = view();
    visible.removeIf(part -> !view.sees(part.label()));
    return visible;
  }

  @Override
  public String toString() {
    return view().toString();
  }
}
