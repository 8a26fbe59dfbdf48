package io.defcon.internal.queue;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.defcon.FreezableList;
import io.defcon.FreezableMap;
import io.defcon.internal.flow.Draft;
import io.defcon.internal.flow.Principal;
import io.defcon.testing.Principals;
import java.util.List;
import java.util.Map;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A value has no lock and no volatile field, so the inbox alone must publish it safely. */
@JCStressTest
@Outcome(id = "none", expect = ACCEPTABLE, desc = "The receiver looked too early.")
@Outcome(id = "whole and frozen", expect = ACCEPTABLE, desc = "It saw all that the sender wrote.")
@State
public class FrozenValueRace {
  private static final Principal SENDER = Principals.unlabelled();

  private final Inbox<Draft> inbox = new Inbox<>();

  @Actor
  public void send() {
    FreezableList<Long> inner = new FreezableList<>();
    FreezableMap<String, Object> outer = new FreezableMap<>();
    outer.put("k", inner);
    inner.add(7L);
    Draft draft = new Draft(SENDER);
    draft.addPart("p", outer);
    inbox.add(draft);
  }

  @Actor
  public void receive(L_Result result) {
    Draft parts = null;
    for (int tries = 0; parts == null && tries < 50; tries++) {
      parts = inbox.poll();
    }
    if (parts == null) {
      result.r1 = "none";
    } else {
      FreezableList<?> inner = (FreezableList<?>) ((Map<?, ?>) parts.data(0)).get("k");
      result.r1 =
          (inner.equals(List.of(7L)) ? "whole" : "torn") + (inner.isFrozen() ? " and frozen" : "");
    }
  }
}
