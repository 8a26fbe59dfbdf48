package io.defcon;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.apiaccess.ApiAccess;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.apidata.SpecData;
import io.defcon.internal.filter.Condition;
import org.jspecify.annotations.Nullable;

/** The runtime's way to the package-private members here. See {@link ApiAccess}. */
final class PackageAccess extends ApiAccess {
  @Override
  public Tag newTag(long shown, long hidden, int runtime, Object state) {
    return new Tag(shown, hidden, runtime, state);
  }

  @Override
  public Filter newFilter(Condition condition) {
    return new Filter(condition);
  }

  @Override
  public UnitSpec newSpec(SpecData<Label, Tag, Privilege, Limits> data) {
    return new UnitSpec(data);
  }

  @Override
  public Object freeze(Object data) {
    return ValueFreezer.freeze(data);
  }

  @Override
  public long bytes(Object value) {
    return ValueSize.of(value);
  }

  @Override
  public Object state(Tag tag) {
    return tag.state;
  }

  @Override
  public @Nullable Object readerLists(Tag tag) {
    return tag.readerLists;
  }

  @Override
  public void setReaderLists(Tag tag, @Nullable Object lists) {
    Tag.READER_LISTS.setRelease(tag, lists);
  }

  @Override
  public long id(Tag tag) {
    return tag.shown;
  }

  @Override
  public @Nullable Object secrecy(Label label) {
    return label.secrecy;
  }

  @Override
  public @Nullable Object integrity(Label label) {
    return label.integrity;
  }

  @Override
  public int size(Label label) {
    return label.size;
  }

  @Override
  public Condition condition(Filter filter) {
    return requireNonNull(filter, "filter").condition;
  }

  @Override
  public SpecData<Label, Tag, Privilege, Limits> data(UnitSpec spec) {
    return requireNonNull(spec, "spec").data;
  }

  @Override
  public OptionData<Tag, SubscriptionOptions.Overflow> data(SubscriptionOptions options) {
    return requireNonNull(options, "options").data;
  }

  @Override
  public @Nullable Limit limit(LimitExceededException refusal) {
    return refusal.limit;
  }

  @Override
  public void setLimit(LimitExceededException refusal, Limit limit) {
    refusal.limit = limit;
  }
}
