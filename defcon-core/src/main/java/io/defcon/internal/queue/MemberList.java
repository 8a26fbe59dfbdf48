package io.defcon.internal.queue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The live members of something, oldest first, each of which leaves in constant time. Thread-safe.
 *
 * @param <T> the type of the members
 */
public final class MemberList<T> {
  /** One member's place. */
  public final class Seat {
    private final T member;
    private @Nullable Seat previous;
    private @Nullable Seat next;
    private boolean left;

    private Seat(T member) {
      this.member = member;
    }

    /** Takes the member out. Does nothing the second time. */
    public void leave() {
      remove(this);
    }
  }

  private @Nullable Seat last;
  private int size;

  /** Adds a member. */
  public synchronized Seat add(T member) {
    Seat seat = new Seat(member);
    seat.previous = last;
    if (last != null) {
      last.next = seat;
    }
    last = seat;
    size++;
    return seat;
  }

  /** The number of members. */
  public synchronized int size() {
    return size;
  }

  /** The members now. */
  public synchronized List<T> members() {
    List<T> members = new ArrayList<>(size);
    for (Seat seat = last; seat != null; seat = seat.previous) {
      members.add(seat.member);
    }
    Collections.reverse(members);
    return members;
  }

  /** Takes the newest member out, if there is one. */
  public synchronized @Nullable T poll() {
    Seat newest = last;
    if (newest == null) {
      return null;
    }
    remove(newest);
    return newest.member;
  }

  private synchronized void remove(Seat seat) {
    if (seat.left) {
      return;
    }
    if (seat.previous != null) {
      seat.previous.next = seat.next;
    }
    if (seat.next != null) {
      seat.next.previous = seat.previous;
    } else {
      last = seat.previous;
    }
    seat.left = true;
    seat.previous = null;
    seat.next = null;
    size--;
  }
}
