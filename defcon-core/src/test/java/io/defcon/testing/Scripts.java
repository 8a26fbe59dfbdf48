package io.defcon.testing;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.ManagedUnit;
import io.defcon.PullContext;
import io.defcon.PullUnit;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes trusted units out of lambdas. */
public final class Scripts {
  /** What a unit does in {@code start}. */
  public interface Start {
    void run(UnitContext context) throws Exception;
  }

  /** What a managed instance does with an event; {@code count} is how many it has had. */
  public interface OnEvent {
    void run(UnitContext context, Event event, int count) throws Exception;
  }

  /** A pull unit's main loop. */
  public interface Loop {
    void run(PullContext context) throws Exception;
  }

  private static final Map<Integer, Object> CODE = new ConcurrentHashMap<>();
  private static final AtomicInteger KEYS = new AtomicInteger();
  private static final Start NOTHING = context -> {};

  private Scripts() {}

  public static UnitSpec unit(Start start) {
    return unit(start, NOTHING);
  }

  public static UnitSpec unit(Start start, Start onStop) {
    return UnitSpec.of(Plain.class).config("start", key(start)).config("stop", key(onStop));
  }

  public static UnitSpec managed(OnEvent onEvent) {
    return managed(NOTHING, onEvent, NOTHING);
  }

  public static UnitSpec managed(Start start, OnEvent onEvent, Start onStop) {
    return UnitSpec.of(Managed.class)
        .config("start", key(start))
        .config("event", key(onEvent))
        .config("stop", key(onStop));
  }

  public static UnitSpec pull(Start start, Loop loop) {
    return pull(start, loop, NOTHING);
  }

  public static UnitSpec pull(Start start, Loop loop, Start onStop) {
    return UnitSpec.of(Pulling.class)
        .config("start", key(start))
        .config("loop", key(loop))
        .config("stop", key(onStop));
  }

  public static Filter type(String type) {
    return Filter.eq("type", type);
  }

  private static int key(Object code) {
    int key = KEYS.incrementAndGet();
    CODE.put(key, code);
    return key;
  }

  /** Runs the {@code start} and {@code stop} scripts. */
  public static class Plain implements Unit {
    UnitContext context;

    <T> T script(String name, Class<T> type) {
      return type.cast(CODE.get(context.config(name, Integer.class)));
    }

    @Override
    public void start(UnitContext context) throws Exception {
      this.context = context;
      script("start", Start.class).run(context);
    }

    @Override
    public void onStop() throws Exception {
      script("stop", Start.class).run(context);
    }
  }

  /** Also runs the {@code event} script. */
  public static class Managed extends Plain implements ManagedUnit {
    private int count;

    @Override
    public void onEvent(Event event) throws Exception {
      script("event", OnEvent.class).run(context, event, ++count);
    }
  }

  /** Also runs the {@code loop} script. */
  public static class Pulling extends Plain implements PullUnit {
    @Override
    public void run(PullContext pullContext) throws Exception {
      script("loop", Loop.class).run(pullContext);
    }
  }
}
