package io.defcon.internal.flow;

import io.defcon.EventHandler;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;

/** Owns the events that no unit or port here holds: copies, replays and imports. */
final class NoOwner extends Principal {
  static final Principal INSTANCE = new NoOwner();

  private NoOwner() {
    super(
        Kind.UNIT,
        new Labels(Label.PUBLIC, Label.PUBLIC),
        new Quota(Limits.defaults()),
        new Author());
  }

  @Override
  public void deliver(EventHandler handler, ReceivedEvent event) {
    throw new IllegalStateException("It has no subscriptions.");
  }

  @Override
  public void denied(String message) {}

  @Override
  public void limitReached(Limit limit, String effect) {}
}
