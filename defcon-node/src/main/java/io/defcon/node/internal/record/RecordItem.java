package io.defcon.node.internal.record;

import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.transfer.DeployTerms;
import io.defcon.node.internal.history.EventStep;
import io.defcon.remote.trust.Delegation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that a record says. It is well formed, and not yet believed. */
public sealed interface RecordItem {
  // What each begins with.
  int STATE = 0;
  int TRUST = 1;
  int REQUEST = 2;
  int ANSWER = 3;

  /** The order is part of the format. */
  List<Privilege> PRIVILEGES =
      List.of(Privilege.ADD, Privilege.REMOVE, Privilege.DELEGATE_ADD, Privilege.DELEGATE_REMOVE);

  /**
   * A state of an event. The last step is news. The others let a node that no longer has the event
   * tell which of its receivers matched before.
   *
   * @param home whether the event was published on the node that reads this
   * @param bytes about how much of the record it keeps alive
   */
  record State(long id, boolean home, List<ClaimedStep> steps, long bytes) implements RecordItem {}

  /** An {@link EventStep} as the sender tells it. */
  record ClaimedStep(boolean released, List<Integer> deleted, List<ClaimedPart> added) {}

  /** A part as the sender tells it. The value is null if it cannot be made here. */
  record ClaimedPart(
      int number,
      String name,
      Label label,
      List<Map.Entry<Tag, Privilege>> privileges,
      @Nullable Object value) {}

  /** A delegation to the node that reads this. */
  record Trust(Delegation delegation) implements RecordItem {}

  /**
   * Asks for a deployment. The terms are null if the config cannot be made here, or is too large.
   */
  record Request(long id, String name, String sha256, @Nullable DeployTerms terms)
      implements RecordItem {}

  /** The answer to a request: why it was refused, or empty. */
  record Answer(long id, String refusal) implements RecordItem {}
}
