package io.defcon.internal.childjvm;

import io.defcon.ManagedUnit;
import io.defcon.PullUnit;
import io.defcon.StatefulUnit;

/** Takes the place of a unit of any kind. It gets only the callbacks that the real one has. */
public interface StandIn extends ManagedUnit, PullUnit, StatefulUnit {
  /** Any thread. The unit has ended, though a pull unit may still be in a callback. */
  void end();
}
