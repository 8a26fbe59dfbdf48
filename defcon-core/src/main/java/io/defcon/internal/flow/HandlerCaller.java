package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.EventHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;

/**
 * Calls the handlers of one class.
 *
 * <p>The JIT learns what a call leads to from where it stands in the bytecode, so one call for all
 * handlers would teach it nothing. Each class of handler therefore gets its own copy of {@link
 * Template}. The JIT can compile the handler into that, and then needs no object for the handle.
 */
abstract class HandlerCaller {
  private static final byte[] TEMPLATE = readTemplate();

  private static final ClassValue<HandlerCaller> COPIES =
      new ClassValue<>() {
        @Override
        protected HandlerCaller computeValue(Class<?> handlers) {
          try {
            return (HandlerCaller)
                MethodHandles.lookup()
                    .defineHiddenClass(TEMPLATE, true)
                    .lookupClass()
                    .getDeclaredConstructor()
                    .newInstance();
          } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
          }
        }
      };

  /** The one for this handler's class. It goes when that class does. */
  static HandlerCaller of(EventHandler handler) {
    return COPIES.get(handler.getClass());
  }

  /** Runs a handler for a unit that sees the state's first label. The unit releases any changes. */
  abstract void call(EventHandler handler, Principal unit, EventParts state) throws Exception;

  private static byte[] readTemplate() {
    String file = "/" + Template.class.getName().replace('.', '/') + ".class";
    try (InputStream bytes = Template.class.getResourceAsStream(file)) {
      return requireNonNull(bytes, "defcon-core's own class files").readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Only copies of it are used. */
  static final class Template extends HandlerCaller {
    @Override
    void call(EventHandler handler, Principal unit, EventParts state) throws Exception {
      long judgedAt = unit.inVersion;
      ReceivedEvent event = new ReceivedEvent(unit, state, judgedAt);
      try {
        handler.onEvent(event);
      } finally {
        event.judgedAt =
            ReceivedEvent.READ_ONLY; // A call here would make the object needed after all.
      }
    }
  }
}
