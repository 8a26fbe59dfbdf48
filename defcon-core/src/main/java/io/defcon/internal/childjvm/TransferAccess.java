package io.defcon.internal.childjvm;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Limits;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.internal.apidata.SpecData;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.report.ExceptionCopier;
import io.defcon.internal.sandbox.SafeText;
import io.defcon.internal.value.Components;
import io.defcon.internal.value.Conversions;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What carrying values and events between JVMs needs, and the public API does not give. */
public final class TransferAccess {
  private TransferAccess() {}

  /** A copy of a spec, to be deployed in another JVM. */
  public static UnitSpec placed(UnitSpec spec, ExternalJvm jvm) {
    SpecData<Label, Tag, Privilege, Limits> data = API.data(spec).copy();
    data.jvm = jvm;
    return API.newSpec(data);
  }

  /** The half of a tag's id that units can see. */
  public static long shownId(Tag tag) {
    return API.id(tag);
  }

  /** An id for a tag that a unit of a threaded runtime may make later. */
  public static long drawTagId() {
    return Entropy.secret().nextLong();
  }

  /** Whether two deliveries are of one state of one event. */
  @SuppressWarnings("ReferenceEquality")
  public static boolean showSame(Event one, Event other) {
    return ((ReceivedEvent) one).state() == ((ReceivedEvent) other).state();
  }

  /** A tag that prints, hashes and sorts like another JVM's. No runtime can use it. */
  public static Tag likeness(long shownId, Object reference) {
    return API.newTag(shownId, ThreadLocalRandom.current().nextLong(), 0, reference);
  }

  /** What was given to {@link #likeness}. */
  public static Object reference(Tag likeness) {
    return API.state(likeness);
  }

  /** The frozen value that stands for {@code data}. May run the caller's collection code. */
  public static Object freeze(Object data) {
    return API.freeze(data);
  }

  /** What a frozen value counts towards {@link io.defcon.Limit#VALUE_MIB}. */
  public static long bytes(Object value) {
    return Handle.bytes(value);
  }

  /** A value as the type that a getter asked for. */
  public static <T> T convert(Object value, Class<T> type, String name) {
    return Conversions.as(value, type, name);
  }

  /** The parts that the event's holder can see now. This grants nothing. */
  public static List<? extends Part> visibleParts(Event event) {
    return ((Handle) event).visibleParts();
  }

  /** Whether reading one of those would grant a privilege. */
  public static boolean carriesPrivileges(Part part) {
    return ((LabelledPart) part).carriesPrivileges();
  }

  /** A component of a record that is a value. */
  public static Object component(Record holder, String name) {
    return requireNonNull(Components.get(holder, name));
  }

  /** A record from its canonical constructor. */
  public static Object newRecord(Class<?> type, List<Object> components)
      throws ReflectiveOperationException {
    Constructor<?> canonical =
        type.getDeclaredConstructor(
            Stream.of(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new));
    canonical.setAccessible(true);
    return canonical.newInstance(components.toArray());
  }

  /** An exception of that class if it is the JDK's or the API's, or else one that names it. */
  public static Throwable exception(String className, @Nullable String message) {
    return ExceptionCopier.named(className, message);
  }

  /** The message that such an exception was made with. */
  public static @Nullable String messageOf(Throwable inert) {
    return ExceptionCopier.messageOf(inert);
  }

  /** The text, cut to the length of a log line. */
  public static String clip(String text) {
    return SafeText.clip(text);
  }

  /** The text on one line, with control characters written as escapes. */
  public static String oneLine(String text) {
    return SafeText.oneLine(text);
  }
}
