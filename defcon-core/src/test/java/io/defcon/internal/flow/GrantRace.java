package io.defcon.internal.flow;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.testing.Principals;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Two units take different privileges over one tag at once. Each must end with just its own. */
@JCStressTest
@Outcome(id = "true, true", expect = ACCEPTABLE, desc = "Neither grant was lost or shared.")
@State
public class GrantRace {
  private static final Principal FIRST = Principals.unlabelled();
  private static final Principal SECOND = Principals.unlabelled();

  private final Tag tag = API.newTag(0, 0, 0, TagState.ofHost("tag"));

  @Actor
  public void first() {
    FIRST.grant(tag, Privilege.ADD);
  }

  @Actor
  public void second() {
    SECOND.grant(tag, Privilege.REMOVE);
  }

  @Arbiter
  public void check(ZZ_Result result) {
    result.r1 = FIRST.holds(tag, Privilege.ADD) && !FIRST.holds(tag, Privilege.REMOVE);
    result.r2 = SECOND.holds(tag, Privilege.REMOVE) && !SECOND.holds(tag, Privilege.ADD);
  }
}
