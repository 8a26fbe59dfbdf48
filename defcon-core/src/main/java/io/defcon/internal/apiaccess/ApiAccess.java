package io.defcon.internal.apiaccess;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.apidata.SpecData;
import io.defcon.internal.filter.Condition;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Reaches members of {@code io.defcon} that must not be public. Method handles keep the dependency
 * one-way, and as constants they compile to direct access.
 */
@SuppressWarnings("unchecked") // Each cast restores the type arguments of the field it reads.
public final class ApiAccess {
  private static final MethodHandle NEW_TAG;
  private static final MethodHandle NEW_FILTER;
  private static final MethodHandle NEW_SPEC;
  private static final MethodHandle FREEZE;
  private static final MethodHandle VALUE_SIZE;
  private static final VarHandle TAG_STATE;
  private static final VarHandle TAG_ID;
  private static final VarHandle READER_LISTS;
  private static final VarHandle SECRECY;
  private static final VarHandle INTEGRITY;
  private static final VarHandle LABEL_SIZE;
  private static final VarHandle CONDITION;
  private static final VarHandle SPEC;
  private static final VarHandle OPTIONS;

  static {
    try {
      MethodHandles.Lookup api = MethodHandles.privateLookupIn(Tag.class, MethodHandles.lookup());
      NEW_TAG =
          api.findConstructor(
              Tag.class,
              MethodType.methodType(void.class, long.class, long.class, int.class, Object.class));
      NEW_FILTER =
          MethodHandles.privateLookupIn(Filter.class, api)
              .findConstructor(Filter.class, MethodType.methodType(void.class, Condition.class));
      NEW_SPEC =
          MethodHandles.privateLookupIn(UnitSpec.class, api)
              .findConstructor(UnitSpec.class, MethodType.methodType(void.class, SpecData.class));
      FREEZE =
          api.findStatic(
              api.findClass("io.defcon.ValueFreezer"), "freeze", MethodType.genericMethodType(1));
      VALUE_SIZE =
          api.findStatic(
              api.findClass("io.defcon.ValueSize"),
              "of",
              MethodType.methodType(long.class, Object.class));
      TAG_STATE = api.findVarHandle(Tag.class, "state", Object.class);
      READER_LISTS = api.findVarHandle(Tag.class, "readerLists", Object.class);
      TAG_ID = api.findVarHandle(Tag.class, "shown", long.class);
      SECRECY = api.findVarHandle(Label.class, "secrecy", Object.class);
      INTEGRITY = api.findVarHandle(Label.class, "integrity", Object.class);
      LABEL_SIZE = api.findVarHandle(Label.class, "size", int.class);
      CONDITION = api.findVarHandle(Filter.class, "condition", Condition.class);
      SPEC = api.findVarHandle(UnitSpec.class, "data", SpecData.class);
      OPTIONS = api.findVarHandle(SubscriptionOptions.class, "data", OptionData.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("defcon-core's classes do not belong together", e);
    }
  }

  private ApiAccess() {}

  /** A tag with this id. */
  public static Tag newTag(long shown, long hidden, int runtime, Object state) {
    try {
      return (Tag) NEW_TAG.invokeExact(shown, hidden, runtime, state);
    } catch (Throwable e) {
      throw ApiAccess.<RuntimeException>rethrow(e);
    }
  }

  /** The filter with this tree, if that is within the caps. */
  public static Filter newFilter(Condition condition) {
    try {
      return (Filter) NEW_FILTER.invokeExact(condition);
    } catch (Throwable e) {
      throw ApiAccess.<RuntimeException>rethrow(e);
    }
  }

  /** The spec with these contents, which nobody writes again. */
  public static UnitSpec newSpec(SpecData<Label, Tag, Privilege, Limits> data) {
    try {
      return (UnitSpec) NEW_SPEC.invokeExact(data);
    } catch (Throwable e) {
      throw ApiAccess.<RuntimeException>rethrow(e);
    }
  }

  /** The frozen value that stands for {@code data}. May run the caller's collection code. */
  public static Object freeze(Object data) {
    try {
      return FREEZE.invokeExact(data);
    } catch (Throwable e) {
      throw ApiAccess.<RuntimeException>rethrow(e);
    }
  }

  /** The bytes that a frozen value would take if it were written out in full. */
  public static long bytes(Object value) {
    try {
      return (long) VALUE_SIZE.invokeExact(value);
    } catch (Throwable e) {
      throw ApiAccess.<RuntimeException>rethrow(e);
    }
  }

  /** What was given to {@link #newTag}. */
  public static Object state(Tag tag) {
    return TAG_STATE.get(tag);
  }

  /** What the indexes keep with a tag. */
  public static @Nullable Object readerLists(Tag tag) {
    return READER_LISTS.getAcquire(tag);
  }

  /** Sets that. */
  public static void setReaderLists(Tag tag, @Nullable Object readerLists) {
    READER_LISTS.setRelease(tag, readerLists);
  }

  /** The half of a tag's id that units can see. */
  public static long id(Tag tag) {
    return (long) TAG_ID.get(tag);
  }

  /**
   * Stands for a label's secrecy: null if it has none, and the tag if it has one. Labels for which
   * it is the same object have the same.
   */
  public static @Nullable Object secrecy(Label label) {
    return SECRECY.get(label);
  }

  /** The same for its integrity. */
  public static @Nullable Object integrity(Label label) {
    return INTEGRITY.get(label);
  }

  /** How many tags a label has in all. */
  public static int size(Label label) {
    return (int) LABEL_SIZE.get(label);
  }

  /** A filter's tree. */
  public static Condition condition(Filter filter) {
    return (Condition) CONDITION.get(requireNonNull(filter, "filter"));
  }

  /** A spec's contents. */
  public static SpecData<Label, Tag, Privilege, Limits> data(UnitSpec spec) {
    return (SpecData<Label, Tag, Privilege, Limits>) SPEC.get(requireNonNull(spec, "spec"));
  }

  /** The contents of options. */
  public static OptionData<Tag, SubscriptionOptions.Overflow> data(SubscriptionOptions options) {
    return (OptionData<Tag, SubscriptionOptions.Overflow>)
        OPTIONS.get(requireNonNull(options, "options"));
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  private static <T extends Throwable> T rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
