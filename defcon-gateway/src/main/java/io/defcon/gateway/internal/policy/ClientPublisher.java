package io.defcon.gateway.internal.policy;

import io.defcon.Event;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.internal.common.GatewayContext;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.host.Port;
import io.defcon.internal.transfer.EventTransfer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One client's way into the runtime, with its policies. Thread-safe. */
public final class ClientPublisher {
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final Duration PAUSE = Duration.ofMillis(1);

  private final String name;
  private final GatewayContext context;
  private final PolicyStore store;
  private final Port port;
  private final EventLabeller labeller;
  private final PolicyUsage usage;
  private volatile PolicySet policies;

  /** Set while the runtime stays full, so that queued requests do not each wait in turn. */
  private volatile boolean gaveUp;

  private volatile long gaveUpAt;

  public ClientPublisher(
      String name,
      GatewayContext context,
      PolicyStore store,
      Port port,
      EventLabeller labeller,
      PolicySet policies) {
    this.name = name;
    this.context = context;
    this.store = store;
    this.port = port;
    this.labeller = labeller;
    this.usage = new PolicyUsage(name, policies, context.notices());
    this.policies = policies;
  }

  public PolicySet policies() {
    return policies;
  }

  /** Publishes none unless all can be labelled. Only a runtime that stays full stops it halfway. */
  public void publish(List<Map<String, Object>> batch, @Nullable String ifMatch) {
    PolicySet current = checked(ifMatch);
    List<Event> events = new ArrayList<>(batch.size());
    for (Map<String, Object> fields : batch) {
      try {
        events.add(labeller.label(fields, current, usage));
      } catch (HttpProblem problem) {
        throw problem.with("index", events.size());
      } catch (LimitExceededException e) {
        throw tooLarge(e).with("index", events.size());
      }
    }
    int accepted = 0;
    try {
      long patience = PATIENCE.toNanos();
      while (accepted < events.size()) {
        // A pause comes between batches, so that it leaves none half done.
        if ((accepted > 0 || !context.isBehind().getAsBoolean())
            && port.tryPublish(events.get(accepted))) {
          accepted++;
          if (gaveUp) {
            gaveUp = false;
          }
        } else if (patience > 0 && !(gaveUp && System.nanoTime() - gaveUpAt < PATIENCE.toNanos())) {
          long start = System.nanoTime();
          LockSupport.parkNanos(PAUSE.toNanos());
          patience -= System.nanoTime() - start;
        } else {
          gaveUpAt = System.nanoTime();
          gaveUp = true;
          throw stopped("The runtime is full.", accepted);
        }
      }
    } catch (IllegalStateException e) {
      throw stopped("The runtime is shutting down.", accepted);
    } finally {
      context.meters().published.add(accepted);
    }
  }

  private static HttpProblem tooLarge(LimitExceededException refusal) {
    return EventTransfer.limitOf(refusal) == Limit.VALUE_MIB
        ? new HttpProblem(
                413,
                "An event's values are larger than the runtime takes (16 MiB by default, where each number in a list counts 16 bytes). Split it.")
            .with("limit", "value-mib")
        : new HttpProblem(
                413,
                "An event has more fields than the runtime takes as parts of one event (1,024 by default), where an object counts once for each set of audiences in it. Nest some, or split it.")
            .with("limit", "parts-per-event");
  }

  private static HttpProblem stopped(String why, int accepted) {
    return new HttpProblem(
            503, why + " Later, send again all but the first " + accepted + " events.")
        .with("accepted", accepted);
  }

  /** Edits a copy of the installed policies. It holds once it is on disk, and not before. */
  public synchronized PolicySet change(
      @Nullable String ifMatch, Consumer<SortedMap<String, PolicySet.Installed>> edit) {
    PolicySet before = checked(ifMatch);
    SortedMap<String, PolicySet.Installed> installed = new TreeMap<>(before.installed);
    edit.accept(installed);
    LimitValues limits = context.limits();
    // What is over a limit that was lowered since can still be cut down.
    if (installed.size() > Math.max(limits.of(GatewayLimit.POLICIES), before.installed.size())) {
      throw limits.past(429, GatewayLimit.POLICIES, "You may have %,d policies.", "Delete some.");
    }
    PolicySet after = before.with(installed);
    if (after.bytes > before.bytes) {
      limits.checkSize(
          GatewayLimit.BODY_BYTES,
          after.bytes,
          "Your policies would be over %,d bytes.",
          "Delete some.");
    }
    try {
      store.write(name, after);
    } catch (IOException e) {
      context.notices().accept("the policies of '" + name + "' could not be stored: " + e);
      throw new HttpProblem(
          503,
          "The change could not be stored, and is not in force, though a restart may find it. Send it again later.");
    }
    usage.follow(after);
    policies = after;
    return after;
  }

  /** Refuses a policy whose audience the client may not name. */
  public void checkAudience(String policy, PolicySet.Installed installed) {
    try {
      labeller.labelOf(installed.policy().audience);
    } catch (HttpProblem problem) {
      throw problem.with("policy", policy);
    }
  }

  private PolicySet checked(@Nullable String ifMatch) {
    PolicySet current = policies;
    if (ifMatch != null
        && Stream.of(ifMatch.split(",", -1))
            .map(String::strip)
            .noneMatch(tag -> tag.equals(current.etag) || tag.equals("*"))) {
      throw new HttpProblem(
          412,
          "Your policies on this gateway are not those of If-Match. Send the ETag with its quotes, or read or install them again.");
    }
    return current;
  }

  public PolicyUsage usage() {
    return usage;
  }

  public void close() {
    port.close();
    usage.report(true);
  }
}
