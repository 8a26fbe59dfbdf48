package io.defcon.internal.unit;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.GateException;
import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.Subscription;
import io.defcon.Tag;
import io.defcon.host.Gate;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.sandbox.SafeText;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** The open gates of one runtime, and the way through them. Thread-safe. */
public final class Gates {
  private static final class Open {
    /** Throws unless this caller may make this request. */
    final BiConsumer<Principal, Object> check;

    final Gate gate;

    Open(BiConsumer<Principal, Object> check, Gate gate) {
      this.check = check;
      this.gate = requireNonNull(gate, "gate");
    }
  }

  private final Map<String, Open> open = new ConcurrentHashMap<>();

  /** Opens one, until the result is cancelled. */
  public Subscription open(String name, Label request, Label reply, boolean stateless, Gate gate) {
    requireNonNull(request, "request");
    requireNonNull(reply, "reply");
    return add(
        name,
        new Open((caller, any) -> caller.checkMayCall(name, request, reply, stateless), gate));
  }

  /**
   * Opens one that trusts another node with the tag under the request's key {@code tag}. Anyone may
   * come to notice that, so the caller must write in public. The reply must be a constant.
   */
  public Subscription openForTrust(String name, Gate gate) {
    BiConsumer<Principal, Object> check =
        (caller, request) -> {
          caller.checkMayCall(name, Label.PUBLIC, caller.in(), false);
          if (!(request instanceof Map<?, ?> map && map.get("tag") instanceof Tag tag)) {
            throw new GateException("The request has no tag. Send a map with one under 'tag'.");
          }
          caller.checkMayDelegate(tag, Privilege.ADD);
          caller.checkMayDelegate(tag, Privilege.REMOVE);
        };
    return add(name, new Open(check, gate));
  }

  private Subscription add(String name, Open entry) {
    if (open.putIfAbsent(requireNonNull(name, "name"), entry) != null) {
      throw new IllegalArgumentException(
          "The gate '" + name + "' is open already. Close it, or choose another name.");
    }
    return () -> open.remove(name, entry);
  }

  /** Takes a frozen request, and gives a frozen reply. On the caller's thread. */
  Object call(UnitInstance caller, String name, Object request) {
    Open entry = open.get(name);
    if (entry == null) {
      throw new GateException(
          "There is no gate '" + SafeText.clip(name) + "'. The host must open it first.");
    }
    entry.check.accept(caller, request);
    try {
      return API.freeze(entry.gate.serve(caller.info(), request));
    } catch (GateException refusal) {
      // A new one, since the host's could have a cause, or be shared between callers.
      String reason = String.valueOf(refusal.getMessage());
      caller.denied("The gate '" + name + "' refused: " + reason);
      throw new GateException(reason);
    } catch (Throwable fault) {
      caller.gateFailed(name, fault);
      throw new GateException("The gate '" + name + "' failed. The host has been told why.");
    }
  }
}
