package io.defcon.internal.report;

import io.defcon.host.UnitException;
import io.defcon.internal.sandbox.SafeText;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Copies a sandboxed unit's exception into one that holds none of its objects. Call it inside the
 * unit's callback: {@code getMessage} and the like may be the unit's code.
 */
public final class ExceptionCopier {
  private static final int MAX_EXCEPTIONS = 16;
  private static final int MAX_FRAMES = 256;

  private int left = MAX_EXCEPTIONS;

  private ExceptionCopier() {}

  /** The copy. An exception of the JDK or the API keeps its class where that can be done. */
  public static Throwable copyOf(Throwable thrown) {
    return new ExceptionCopier().copy(thrown);
  }

  /** What {@link #copyOf} would make of an exception of that class, without its trace. */
  public static Throwable named(String className, @Nullable String message) {
    try {
      if (className.matches("java\\.[\\w.]{1,200}|io\\.defcon\\.\\w{1,200}")) {
        return blank(
            Class.forName(className, false, ExceptionCopier.class.getClassLoader())
                .asSubclass(Throwable.class),
            message);
      }
    } catch (ClassNotFoundException | ClassCastException e) {
      // Then it is only a name.
    }
    return new UnitException(
        SafeText.clip(className), message == null ? null : SafeText.clip(message));
  }

  /** The message that an exception was made with. */
  public static @Nullable String messageOf(Throwable thrown) {
    String message = thrown.getMessage();
    if (thrown instanceof UnitException named && message != null) {
      int start = named.className().length() + ": ".length();
      return start > message.length() ? null : message.substring(start);
    }
    return message;
  }

  private Throwable copy(Throwable thrown) {
    left--;
    try {
      Throwable copy =
          thrown instanceof UnitException named
              ? new UnitException(named.className(), messageOf(named))
              : blank(thrown.getClass(), thrown.getMessage());
      StackTraceElement[] frames = thrown.getStackTrace();
      copy.setStackTrace(Arrays.copyOf(frames, Math.min(frames.length, MAX_FRAMES)));
      Throwable cause = thrown.getCause();
      if (cause != null && left > 0) {
        attachCause(copy, copy(cause));
      }
      for (Throwable suppressed : thrown.getSuppressed()) {
        if (left > 0) {
          copy.addSuppressed(copy(suppressed));
        }
      }
      return copy;
    } catch (Throwable e) {
      return new UnitException(thrown.getClass().getName(), "it could not describe itself");
    }
  }

  private static void attachCause(Throwable copy, Throwable cause) {
    try {
      copy.initCause(cause);
    } catch (IllegalStateException e) {
      copy.addSuppressed(cause); // Some constructors fix the cause as null.
    }
  }

  private static Throwable blank(Class<? extends Throwable> type, @Nullable String message) {
    String text = message == null ? null : SafeText.clip(message);
    if (type.getClassLoader() != null && !type.getPackageName().equals("io.defcon")) {
      return new UnitException(type.getName(), text);
    }
    try {
      return type == AssertionError.class
          ? new AssertionError((Object) text)
          : type.getConstructor(String.class).newInstance(text);
    } catch (ReflectiveOperationException e) {
      return new UnitException(type.getName(), text);
    }
  }
}
