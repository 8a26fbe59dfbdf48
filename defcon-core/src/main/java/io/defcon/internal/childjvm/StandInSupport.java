package io.defcon.internal.childjvm;

import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Tag;
import java.util.Map;

/** What a {@link StandIn} needs of the runtime besides the unit's context. */
public interface StandInSupport {
  /** The deployment's limits. */
  Limits limits();

  /** The values of the unit's spec. */
  Map<String, Object> config();

  /** Whether the clock stands still during a callback. */
  boolean isSimulated();

  /** The unit's {@link System#nanoTime}. */
  long nanoTime();

  /** The unit's next random bits. */
  long nextSeed();

  /** Makes a tag for the unit, which shows an id from {@link TransferAccess#drawTagId}. */
  Tag createTag(String name, long shownId);

  /** Tells the host of something that the sandbox refused. */
  void denied(String message);

  /** Makes the unit fail for this limit when the callback ends. */
  void overran(Limit limit);

  /** Whether it is about to fail so, whichever side found that out. */
  boolean hasOverrun();

  /** Whether this is how the runtime unwinds a pull unit that will not stop. */
  boolean isStop(Throwable thrown);

  /** Any thread. Fails the unit before its next callback. */
  void lose(Throwable cause);
}
