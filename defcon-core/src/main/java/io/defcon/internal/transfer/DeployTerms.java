package io.defcon.internal.transfer;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNullElse;

import io.defcon.Label;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.internal.apidata.SpecData;
import java.util.List;
import java.util.Map;

/** What one node may say of a unit that another is to deploy. */
public record DeployTerms(
    String className,
    Label input,
    Label output,
    List<Tag> declassified,
    List<Map.Entry<Tag, Privilege>> grants,
    Map<String, Object> config) {

  /** Those of a spec from {@link UnitSpec#offered}. */
  public static DeployTerms of(UnitSpec spec) {
    SpecData<Label, Tag, Privilege, Limits> data = API.data(spec);
    if (data.offered == null
        || data.limits != null
        || data.essential
        || data.policy != null
        || data.jvm != null
        || data.idleTimeout != null) {
      throw new IllegalArgumentException(
          "Name the class with UnitSpec.offered, and give only labels, declassify, grants and"
              + " config. The rest is for the other node to decide.");
    }
    return new DeployTerms(
        data.offered,
        requireNonNullElse(data.input, Label.PUBLIC),
        requireNonNullElse(data.output, Label.PUBLIC),
        data.declassified,
        data.grants,
        data.config);
  }

  /** The spec for that class. */
  public UnitSpec applyTo(Class<? extends Unit> type) {
    SpecData<Label, Tag, Privilege, Limits> data =
        API.data(UnitSpec.of(type).input(input).output(output)).copy();
    data.declassified = declassified;
    data.grants = grants;
    data.config = config;
    return API.newSpec(data);
  }
}
