package io.defcon.internal.childjvm;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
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
import io.defcon.internal.filter.FlatConditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes filters, options and specs as runs of values, and reads them back under the checks of the
 * public API. A run that was not written here gives a valid result or a {@link RuntimeException}.
 */
public final class FlatForms {
  private FlatForms() {}

  /** Adds a filter. */
  public static void write(Filter filter, List<@Nullable Object> out) {
    FlatConditions.write(API.condition(filter), out::add);
  }

  /** Adds options. */
  public static void write(SubscriptionOptions options, List<@Nullable Object> out) {
    OptionData<Tag, SubscriptionOptions.Overflow> data = API.data(options);
    out.add(data.endorsers);
    out.add(data.asPublished);
    out.add(data.fresh);
    out.add(data.inline);
    out.add(data.instanceTags);
    out.add(data.conflatedBy);
    out.add(data.overflow);
    out.add(data.mailboxSize);
  }

  /** Adds a unit's spec. Of what only the host may set, it keeps just that something was. */
  public static void write(UnitSpec spec, List<@Nullable Object> out) {
    SpecData<Label, Tag, Privilege, Limits> data = API.data(spec);
    out.add(data.offered);
    out.add(data.type == null ? null : data.type.getName());
    out.add(data.input);
    out.add(data.output);
    out.add(data.idleTimeout);
    out.add(data.isForHost());
    out.add(data.grants.size());
    data.grants.forEach(grant -> Collections.addAll(out, grant.getKey(), grant.getValue()));
    out.add(data.config.size());
    data.config.forEach((key, value) -> Collections.addAll(out, key, value));
  }

  /** Takes a filter. */
  public static Filter filter(Iterator<@Nullable Object> in) {
    return API.newFilter(FlatConditions.read(() -> requireNonNull(in.next())));
  }

  /** Takes options. */
  public static SubscriptionOptions options(Iterator<@Nullable Object> in) {
    SubscriptionOptions options =
        SubscriptionOptions.defaults().endorsedBy(tags(take(in, Collection.class)));
    options = take(in, Boolean.class) ? options.asPublished() : options;
    options = take(in, Boolean.class) ? options.freshInstances() : options;
    options = take(in, Boolean.class) ? options.inline() : options;
    options = in.next() instanceof Collection<?> tags ? options.instancesFor(tags(tags)) : options;
    options = in.next() instanceof String part ? options.conflatedBy(part) : options;
    Object overflow = in.next();
    int size = take(in, Integer.class);
    return overflow instanceof SubscriptionOptions.Overflow policy
        ? options.mailbox(size, policy)
        : options;
  }

  /** Takes a spec, whose class is one that this jar can name. None of its code runs. */
  public static UnitSpec spec(Iterator<@Nullable Object> in, ClassLoader jar) {
    SpecData<Label, Tag, Privilege, Limits> data = new SpecData<>();
    data.offered = (String) in.next();
    Object type = in.next();
    data.type = data.offered == null ? named((String) requireNonNull(type), jar) : null;
    data.input = (Label) in.next();
    data.output = (Label) in.next();
    Object idle = in.next();
    data.essential = take(in, Boolean.class);
    data.grants = new ArrayList<>();
    for (int left = take(in, Integer.class); left > 0; left--) {
      data.grants.add(Map.entry(take(in, Tag.class), take(in, Privilege.class)));
    }
    data.config = new HashMap<>();
    for (int left = take(in, Integer.class); left > 0; left--) {
      data.config.put(take(in, String.class), API.freeze(take(in, Object.class)));
    }
    UnitSpec spec = API.newSpec(data);
    return idle instanceof Duration time ? spec.idleTimeout(time) : spec;
  }

  private static Class<?> named(String name, ClassLoader jar) {
    try {
      return Class.forName(name, false, jar);
    } catch (ClassNotFoundException | LinkageError e) {
      throw new IllegalArgumentException(
          "A sandboxed unit starts classes of its own jar only. Use UnitSpec.offered.", e);
    }
  }

  private static Tag[] tags(Collection<?> tags) {
    return tags.stream().map(Tag.class::cast).toArray(Tag[]::new);
  }

  private static <T> T take(Iterator<@Nullable Object> in, Class<T> type) {
    return type.cast(requireNonNull(in.next()));
  }
}
