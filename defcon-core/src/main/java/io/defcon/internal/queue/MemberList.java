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
  public final class Membership {
    private final T member;
    private @Nullable Membership previous;
    private @Nullable Membership next;
    private boolean left;

    private Membership(T member) {
      this.member = member;
    }

    /** Takes the member out. Does nothing the second time. */
    public void leave() {
      remove(this);
    }
  }

  private @Nullable Membership last;
  private int size;

  /** Adds a member. */
  public synchronized Membership add(T member) {
    Membership membership = new Membership(member);
    membership.previous = last;
    if (last != null) {
      last.next = membership;
    }
    last = membership;
    size++;
    return membership;
  }

  /** The number of members. */
  public synchronized int size() {
    return size;
  }

  /** The members now. */
  public synchronized List<T> members() {
    List<T> members = new ArrayList<>(size);
    for (Membership membership = last; membership != null; membership = membership.previous) {
      members.add(membership.member);
    }
    Collections.reverse(members);
    return members;
  }

  /** Takes the newest member out, if there is one. */
  public synchronized @Nullable T poll() {
    Membership newest = last;
    if (newest == null) {
      return null;
    }
    remove(newest);
    return newest.member;
  }

  private synchronized void remove(Membership membership) {
    if (membership.left) {
      return;
    }
    if (membership.previous != null) {
      membership.previous.next = membership.next;
    }
    if (membership.next != null) {
      membership.next.previous = membership.previous;
    } else {
      last = membership.previous;
    }
    membership.left = true;
    membership.previous = null;
    membership.next = null;
    size--;
  }
}
