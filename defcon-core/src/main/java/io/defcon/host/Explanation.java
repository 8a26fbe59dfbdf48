package io.defcon.host;

import java.util.List;

/**
 * Why an event would be delivered or not, judged by the labels and subscriptions of this moment. It
 * names tags and hidden parts, so it is for the host alone. {@code toString} gives the reasons.
 */
public interface Explanation {
  /** Whether some subscription would get the event. */
  boolean delivered();

  /** One sentence for each match, each term that fails and each part that is hidden. */
  List<String> reasons();
}
