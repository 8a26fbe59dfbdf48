package io.defcon.isolation.internal.runtime;

import io.defcon.internal.sandbox.Compartment;
import java.time.format.DateTimeParseException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a unit from learning which exceptions other units have caused.
 *
 * <p>Where an instruction has often thrown, for any unit, the JIT throws one ready-made exception
 * with no message. What is lost cannot be put back. So once a jar has met one, its handlers get
 * bare copies of all exceptions that the JVM could have treated so. Its units can notice that
 * change, once. Until then, and always under {@code -XX:-OmitStackTraceInFastThrow}, nothing
 * differs.
 */
public final class ReusedExceptions {
  /** The loader of a jar. */
  public interface Owner {
    /** Set for all copies of the jar once one of its units has met a reused exception. */
    AtomicBoolean metReusedException();
  }

  private static final String CURE =
      "Start the JVM with -XX:-OmitStackTraceInFastThrow to keep them.";

  private static final String BARE =
      "The details are left out, since the JVM has begun to reuse such exceptions. " + CURE;

  /** The classes that the JVM reuses, and how the messages that it gives them begin. */
  private static final Map<Class<?>, List<String>> RAISED_BY_JVM =
      Map.of(
          NullPointerException.class, List.of("Cannot "),
          ArithmeticException.class, List.of("/ by zero", "integer overflow", "long overflow"),
          ArrayIndexOutOfBoundsException.class, List.of("Index ", "arraycopy: "),
          ClassCastException.class, List.of("class ", "Cannot cast "),
          ArrayStoreException.class, List.of(""));

  private static final StackTraceElement[] NO_FRAMES = {};
  private static final StackTraceElement[] ONE_FRAME = {new StackTraceElement("", "", null, 0)};

  private ReusedExceptions() {}

  /**
   * What a handler gets: the exception, or a bare one of the same class. Woven code calls this from
   * outside every try block.
   */
  public static Throwable forHandler(Throwable thrown) throws Throwable {
    Throwable raised = null;
    for (Throwable each : withContents(thrown)) {
      if (mayBeRaisedByJvm(each) && isHidden(each) && raised == null) {
        raised = each;
      }
    }
    return raised == null ? thrown : bareCopy(thrown, raised);
  }

  /** The JDK wraps some exceptions before any handler of the unit's has seen them. */
  private static Iterable<Throwable> withContents(Throwable thrown) {
    if (causeOf(thrown) == null && thrown.getSuppressed().length == 0) {
      return List.of(thrown);
    }
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Throwable> inOrder = new ArrayDeque<>();
    Deque<Throwable> open = new ArrayDeque<>(List.of(thrown));
    for (Throwable next = open.poll(); next != null; next = open.poll()) {
      if (seen.add(next)) {
        inOrder.add(next);
        Collections.addAll(open, next.getSuppressed());
        Throwable cause = causeOf(next);
        if (cause != null) {
          open.add(cause);
        }
      }
    }
    return inOrder;
  }

  /** Any other class could override the call, and has only a cause that the unit gave it. */
  private static @Nullable Throwable causeOf(Throwable thrown) {
    return thrown.getClass().getClassLoader() == null ? thrown.getCause() : null;
  }

  private static boolean mayBeRaisedByJvm(Throwable thrown) {
    List<String> beginnings = RAISED_BY_JVM.get(thrown.getClass());
    if (beginnings == null) {
      return false;
    }
    String message = thrown.getMessage();
    if (message == null) {
      return true;
    }
    for (String beginning : beginnings) {
      if (message.startsWith(beginning)) {
        return !message.equals(BARE);
      }
    }
    return false;
  }

  private static boolean isHidden(Throwable raised) {
    Compartment unit = UnitServices.current();
    if (!(unit.loader instanceof Owner jar) || jar.metReusedException().get()) {
      return true;
    } else if (!isReused(raised)) {
      return false;
    }
    unit.reserveStack();
    if (!jar.metReusedException().getAndSet(true)) {
      unit.denied(
          "It met an exception that the JVM reuses, which shows what other units have done. From now"
              + " on, exceptions of the JVM's own lose their details when this jar's code handles them. "
              + CURE);
    }
    return true;
  }

  /** Only those take no stack trace, so a unit cannot make one up. */
  private static boolean isReused(Throwable raised) {
    if (raised.getMessage() != null || raised.getStackTrace().length > 0) {
      return false;
    }
    raised.setStackTrace(ONE_FRAME);
    boolean unchanged = raised.getStackTrace().length == 0;
    raised.setStackTrace(NO_FRAMES);
    return unchanged;
  }

  /** A wrapper's message can quote its cause. One that cannot be made again skips the handler. */
  private static Throwable bareCopy(Throwable thrown, Throwable raised) throws Throwable {
    UnitServices.current().reserveStack();
    if (thrown.getClass() == DateTimeParseException.class) {
      DateTimeParseException failure = (DateTimeParseException) thrown;
      return new DateTimeParseException(BARE, failure.getParsedString(), failure.getErrorIndex());
    }
    try {
      if (thrown.getClass().getClassLoader() == null) {
        return thrown.getClass().getConstructor(String.class).newInstance(BARE);
      }
    } catch (ReflectiveOperationException e) {
      // As for a class of the unit's.
    }
    throw raised.getClass().getConstructor(String.class).newInstance(BARE);
  }
}
