package io.defcon.testing;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.flow.Warden;

/** Units without a runtime, for the races. */
public final class Principals {
  private static final Quota QUOTA = new Quota(Limits.defaults());
  private static final Warden DEAF =
      new Warden() {
        @Override
        public void denied(String message) {}

        @Override
        public void limitReached(Limit limit, String effect) {}
      };

  private Principals() {}

  public static Principal unlabelled() {
    return new Principal(Principal.Kind.UNIT, new Labels(Label.PUBLIC, Label.PUBLIC), QUOTA, DEAF);
  }
}
