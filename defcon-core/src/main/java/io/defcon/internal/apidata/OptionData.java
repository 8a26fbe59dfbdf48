package io.defcon.internal.apidata;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The contents of {@code SubscriptionOptions}. Written only between {@link #copy} and being
 * wrapped.
 *
 * @param <T> Tag
 * @param <O> Overflow
 */
public final class OptionData<T, O> {
  public List<T> endorsers = List.of();
  public boolean asPublished;
  public boolean fresh;
  public @Nullable Set<T> instanceTags;

  /** 0 if not set. */
  public int mailboxSize;

  public @Nullable O overflow;
  public @Nullable String conflatedBy;
  public boolean inline;

  /** A copy to change. */
  public OptionData<T, O> copy() {
    OptionData<T, O> copy = new OptionData<>();
    copy.endorsers = endorsers;
    copy.asPublished = asPublished;
    copy.instanceTags = instanceTags;
    copy.mailboxSize = mailboxSize;
    copy.overflow = overflow;
    copy.conflatedBy = conflatedBy;
    copy.inline = inline;
    copy.fresh = fresh;
    return copy;
  }

  /** Refuses the options that a kind of subscription would otherwise ignore. */
  public void check(boolean managed, boolean mailbox, boolean host) {
    if (instanceTags != null && !managed) {
      throw new IllegalArgumentException("instancesFor is for subscribeManaged. Leave it out.");
    }
    if (fresh && !managed) {
      throw new IllegalArgumentException("freshInstances is for subscribeManaged. Leave it out.");
    }
    if (inline && !host) {
      throw new IllegalArgumentException("inline is for ports and taps. Leave it out.");
    }
    if ((mailboxSize > 0 || conflatedBy != null) && (!mailbox || inline)) {
      throw new IllegalArgumentException(
          "This subscription has no mailbox: only pull units do, and ports and taps that are not"
              + " inline. Leave out mailbox and conflatedBy.");
    }
  }
}
