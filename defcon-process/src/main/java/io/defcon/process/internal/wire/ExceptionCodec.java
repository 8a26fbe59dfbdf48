package io.defcon.process.internal.wire;

import io.defcon.formats.bytes.WireException;
import io.defcon.host.UnitException;
import io.defcon.internal.childjvm.TransferAccess;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Exceptions, as runs of text and numbers. */
public final class ExceptionCodec {
  private static final int MAX_EXCEPTIONS = 32;
  private static final int MAX_FRAMES = 256;

  /** So that any exception fits into the smallest child's messages. */
  private static final int MAX_ALL_FRAMES = 2_048;

  private static final int MAX_NAME = 300;

  private int exceptionsLeft = MAX_EXCEPTIONS;
  private int framesLeft = MAX_ALL_FRAMES;

  private ExceptionCodec() {}

  /** The class and message of one that runs none of a unit's code. */
  public static List<@Nullable Object> brief(Throwable inert) {
    String message = TransferAccess.messageOf(inert);
    return Arrays.asList(
        inert instanceof UnitException named ? named.className() : inert.getClass().getName(),
        message == null ? null : TransferAccess.clip(message));
  }

  /** Makes one from that, with the caller's trace. */
  public static Throwable readBrief(WireMessage in) throws WireException {
    return TransferAccess.exception(in.take(String.class), in.maybe(String.class));
  }

  /** Adds an inert copy, with its trace and causes. */
  public static List<@Nullable Object> write(Throwable inert, List<@Nullable Object> out) {
    new ExceptionCodec().add(inert, out);
    return out;
  }

  /** Takes what {@link #write} added. */
  public static Throwable read(WireMessage in) throws WireException {
    return new ExceptionCodec().take(in);
  }

  /** Throws it, checked or not, as the unit or the runtime did. */
  @SuppressWarnings("unchecked")
  public static <T extends Throwable> RuntimeException raise(Throwable thrown) throws T {
    throw (T) thrown;
  }

  private void add(Throwable inert, List<@Nullable Object> out) {
    exceptionsLeft--;
    out.addAll(brief(inert));
    StackTraceElement[] trace = inert.getStackTrace();
    int frames = Math.min(Math.min(trace.length, MAX_FRAMES), framesLeft);
    framesLeft -= frames;
    out.add(frames);
    for (StackTraceElement frame : Arrays.copyOf(trace, frames)) {
      Stream.of(
              frame.getClassLoaderName(),
              frame.getClassName(),
              frame.getMethodName(),
              frame.getFileName())
          .forEach(
              name ->
                  out.add(
                      name == null ? null : name.substring(0, Math.min(name.length(), MAX_NAME))));
      out.add(frame.getLineNumber());
    }
    related(inert.getCause(), true, out);
    for (Throwable suppressed : inert.getSuppressed()) {
      related(suppressed, false, out);
    }
    out.add(null);
  }

  private void related(@Nullable Throwable other, boolean isCause, List<@Nullable Object> out) {
    if (other != null && exceptionsLeft > 0) {
      out.add(isCause);
      add(other, out);
    }
  }

  private Throwable take(WireMessage in) throws WireException {
    Throwable fault = readBrief(in);
    int frames = in.take(Integer.class);
    if (exceptionsLeft-- == 0 || frames < 0 || frames > MAX_FRAMES) {
      throw new WireException("an exception is too large");
    }
    StackTraceElement[] trace = new StackTraceElement[frames];
    for (int i = 0; i < frames; i++) {
      trace[i] =
          new StackTraceElement(
              in.maybe(String.class),
              null,
              null,
              in.take(String.class),
              in.take(String.class),
              in.maybe(String.class),
              in.take(Integer.class));
    }
    fault.setStackTrace(trace);
    for (Boolean isCause = in.maybe(Boolean.class);
        isCause != null;
        isCause = in.maybe(Boolean.class)) {
      attach(fault, take(in), isCause);
    }
    return fault;
  }

  private static void attach(Throwable fault, Throwable other, boolean isCause) {
    try {
      if (isCause) {
        fault.initCause(other);
        return;
      }
    } catch (IllegalStateException e) {
      // Some constructors fix the cause as null.
    }
    fault.addSuppressed(other);
  }
}
