package io.defcon.internal.unit;

import static java.util.Objects.requireNonNull;

import io.defcon.GateException;
import io.defcon.Label;
import io.defcon.Subscription;
import io.defcon.host.Gate;
import io.defcon.internal.access.Internals;
import io.defcon.internal.spi.Text;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The open gates of one runtime, and the way through them. Thread-safe. */
public final class Gates {
  private static final class Open {
    final Label request;
    final Label reply;
    final boolean stateless;
    final Gate gate;

    Open(Label request, Label reply, boolean stateless, Gate gate) {
      this.request = requireNonNull(request, "request");
      this.reply = requireNonNull(reply, "reply");
      this.stateless = stateless;
      this.gate = requireNonNull(gate, "gate");
    }
  }

  private final Map<String, Open> open = new ConcurrentHashMap<>();

  /** Opens one, until the result is cancelled. */
  public Subscription open(String name, Label request, Label reply, boolean stateless, Gate gate) {
    Open entry = new Open(request, reply, stateless, gate);
    if (open.putIfAbsent(requireNonNull(name, "name"), entry) != null) {
      throw new IllegalArgumentException(
          "The gate '" + name + "' is open already. Close it, or choose another name.");
    }
    return () -> open.remove(name, entry);
  }

  /** Takes a frozen request, and gives a frozen reply. On the caller's thread. */
  Object call(Cell caller, String name, Object request) {
    Open entry = open.get(name);
    if (entry == null) {
      throw new GateException(
          "There is no gate '" + Text.clip(name) + "'. The host must open it first.");
    }
    caller.principal.checkMayCall(name, entry.request, entry.reply, entry.stateless);
    try {
      return Internals.freeze(entry.gate.serve(caller.info(), request));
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
