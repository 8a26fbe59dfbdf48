package io.defcon.host;

import io.defcon.Part;
import java.time.Instant;
import java.util.List;

/** Sees events whole, for audit and drop copies. It sees a cause before its effects. */
@FunctionalInterface
public interface Tap {
  /** Called for an event as published, and again for each release that changed it. */
  void onEvent(Observation observation) throws Exception;

  /** One state of an event. {@code toString} shows each part with its label, by the tags' names. */
  interface Observation {
    /** The {@linkplain UnitInfo#name name} of the unit or port that published or released it. */
    String publisher();

    /** When it did so, by the runtime's clock. */
    Instant time();

    /** 0 as published, then counting the releases. */
    int revision();

    /** Every part, whatever its label. */
    List<Part> parts();
  }
}
