package io.defcon.internal.apiaccess;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.apidata.SpecData;
import io.defcon.internal.filter.Condition;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * The members of {@code io.defcon} that the runtime needs and that must not be public. That package
 * has the one implementation, which {@link Tag} makes as it is initialised.
 *
 * <p>Only {@link Installed} waits for another class's initialiser, and nothing in {@code io.defcon}
 * waits for that. So any class may come first, on any thread. Give this one no initialiser.
 */
public abstract class ApiAccess {
  private static volatile @Nullable ApiAccess instance;

  /** Holds the implementation in a constant, so that the JIT binds and inlines each call. */
  public static final class Installed {
    public static final ApiAccess API = requireNonNull(installed());

    private Installed() {}
  }

  /** Succeeds only inside the initialiser of {@link Tag}. Any other caller has that run first. */
  @SuppressWarnings("StaticAssignmentInConstructor")
  protected ApiAccess() {
    if (installed() != null) {
      throw new IllegalStateException("The package io.defcon has the only implementation.");
    }
    instance = this;
  }

  private static @Nullable ApiAccess installed() {
    try {
      MethodHandles.lookup().ensureInitialized(Tag.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
    return instance;
  }

  /** A tag with this id. */
  public abstract Tag newTag(long shown, long hidden, int runtime, Object state);

  /** The filter with this tree, if that is within the caps. */
  public abstract Filter newFilter(Condition condition);

  /** The spec with these contents, which nobody writes again. */
  public abstract UnitSpec newSpec(SpecData<Label, Tag, Privilege, Limits> data);

  /** The frozen value that stands for {@code data}. May run the caller's collection code. */
  public abstract Object freeze(Object data);

  /** The bytes that a frozen value would take if it were written out in full. */
  public abstract long bytes(Object value);

  /** What was given to {@link #newTag}. */
  public abstract Object state(Tag tag);

  /** What the indexes keep with a tag. */
  public abstract @Nullable Object readerLists(Tag tag);

  /** Sets that. */
  public abstract void setReaderLists(Tag tag, @Nullable Object lists);

  /** The half of a tag's id that units can see. */
  public abstract long id(Tag tag);

  /**
   * Stands for a label's secrecy: null if it has none, and the tag if it has one. Labels for which
   * it is the same object have the same.
   */
  public abstract @Nullable Object secrecy(Label label);

  /** The same for its integrity. */
  public abstract @Nullable Object integrity(Label label);

  /** How many tags a label has in all. */
  public abstract int size(Label label);

  /** A filter's tree. */
  public abstract Condition condition(Filter filter);

  /** A spec's contents. */
  public abstract SpecData<Label, Tag, Privilege, Limits> data(UnitSpec spec);

  /** The contents of options. */
  public abstract OptionData<Tag, SubscriptionOptions.Overflow> data(SubscriptionOptions options);

  /** The limit for which a call was refused, if that has been set. */
  public abstract @Nullable Limit limit(LimitExceededException refusal);

  /** Sets that. */
  public abstract void setLimit(LimitExceededException refusal, Limit limit);
}
