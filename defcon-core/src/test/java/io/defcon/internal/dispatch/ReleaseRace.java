package io.defcon.internal.dispatch;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.defcon.internal.flow.Draft;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.ReleaseMessage;
import io.defcon.internal.message.SenderRole;
import io.defcon.testing.Principals;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.IIL_Result;

/**
 * Two units release changes to one event at once. The result has their revisions, and the states.
 */
@JCStressTest
@Outcome(id = "1, 2, xa xab", expect = ACCEPTABLE, desc = "The first merged first.")
@Outcome(id = "2, 1, xb xba", expect = ACCEPTABLE, desc = "The second merged first.")
@State
public class ReleaseRace {
  private static final SenderRole ROLE = new SenderRole("unit", null);
  private static final Principal FIRST = Principals.unlabelled();
  private static final Principal SECOND = Principals.unlabelled();
  private static final LabelledPart[] PUBLISHED =
      ((Draft) new Draft(FIRST).addPart("x", 0)).shared();

  private final Envelope event = new Envelope(PUBLISHED, ROLE);

  private int release(Principal unit, String name) {
    ReceivedEvent handle = ReceivedEvent.on(event, unit, null);
    handle.addPart(name, 0);
    EventParts state = handle.release();
    int revision = state.revision();
    event.record(new ReleaseMessage(state, ROLE, null, null), 1);
    event.markTaken(0, revision);
    return revision;
  }

  @Actor
  public void first(IIL_Result result) {
    result.r1 = release(FIRST, "a");
  }

  @Actor
  public void second(IIL_Result result) {
    result.r2 = release(SECOND, "b");
  }

  @Arbiter
  public void dispatch(IIL_Result result) {
    StringJoiner states = new StringJoiner(" ");
    for (ReleaseMessage next = event.nextRelease(0); next != null; next = event.nextRelease(0)) {
      states.add(
          Stream.of(next.state().shared()).map(LabelledPart::name).collect(Collectors.joining()));
    }
    result.r3 = states.toString();
  }
}
