package io.defcon.internal.unit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.dispatch.Holding;
import io.defcon.internal.dispatch.RuntimeClock;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Parts;
import io.defcon.internal.flow.SavedState;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.spec.PolicyData;
import io.defcon.internal.spec.SpecData;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a family's deployed unit, its root, needs of whatever restarts and replaces it. */
public interface RootLifecycle {
  /** Any thread. Whether every exception fails the unit. */
  boolean isStrict();

  /** Any thread. Whether a failure leads to a restart. */
  boolean restarts();

  /** Any thread. The running version, if it is stateful. */
  @Nullable Blueprint stateful();

  /** The unit's thread. Whether a successor waits for the state of the unit that is stopping. */
  boolean wantsState();

  /** The unit's thread. Keeps a value or a snapshot for a successor. */
  void handOver(Object value);

  /** The unit's thread. It has dropped a privilege. */
  void dropped(Tag tag, Privilege privilege);

  /** The worker. A successor has made its first subscriptions, and is to get what was held. */
  void release(UnitInstance unit);
}
