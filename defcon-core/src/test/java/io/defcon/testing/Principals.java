package io.defcon.testing;

import io.defcon.EventHandler;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.internal.flow.Author;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.index.IndexedReader;

/** Units without a runtime, for the races and the index. */
public final class Principals {
  private static final Quota QUOTA = new Quota(Limits.defaults());

  private Principals() {}

  public static IndexedReader unlabelled() {
    return reading(Label.PUBLIC);
  }

  public static IndexedReader reading(Label in) {
    return new IndexedReader(
        Principal.Kind.UNIT, new Labels(in, Label.PUBLIC), QUOTA, new Author() {}) {
      @Override
      public void deliver(EventHandler handler, ReceivedEvent event) {
        throw new UnsupportedOperationException();
      }

      @Override
      public void denied(String message) {}

      @Override
      public void limitReached(Limit limit, String effect) {}
    };
  }
}
