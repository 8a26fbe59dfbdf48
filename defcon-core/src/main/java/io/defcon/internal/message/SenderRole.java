package io.defcon.internal.message;

import io.defcon.internal.flow.Author;

/** Who sent something: a port, a deployed unit, or one class among its descendants. */
public final class SenderRole {
  private final String name;
  private final TenantAccount tenant;

  /** Written by its deployment's worker. */
  private long lastTurn;

  private static final class Sender extends Author {
    final SenderRole role;

    Sender(SenderRole role) {
      this.role = role;
    }
  }

  /** Takes the name that the host knows it by. */
  public SenderRole(String name, TenantAccount tenant) {
    this.name = name;
    this.tenant = tenant;
  }

  /** What the host knows it by. */
  public String name() {
    return name;
  }

  /** What one principal's events are to know it by. */
  public Author newAuthor() {
    return new Sender(this);
  }

  /** The role of an author that came from {@link #newAuthor}. */
  public static SenderRole of(Author author) {
    return ((Sender) author).role;
  }

  /** Whose it is. */
  public TenantAccount tenant() {
    return tenant;
  }

  /** Notes that it publishes in this turn of its worker. True if it has already. */
  public boolean answersAgain(long turn) {
    boolean again = lastTurn == turn;
    lastTurn = turn;
    return again;
  }
}
