package io.defcon.internal.transfer;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;

import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.flow.LabelledPart;
import java.util.List;
import java.util.Map;

/** Takes parts apart and puts them together, with no check of labels or privileges. */
public final class RawParts {
  private RawParts() {}

  /** Throws {@link IllegalArgumentException} if the data is no value. */
  public static Part of(
      String name, Label label, Object data, List<Map.Entry<Tag, Privilege>> privileges) {
    return LabelledPart.imported(name, label, API.freeze(data), privileges);
  }

  /** What reading a part grants. */
  public static List<Map.Entry<Tag, Privilege>> privileges(Part part) {
    return ((LabelledPart) part).privileges();
  }

  static LabelledPart[] array(List<? extends Part> parts) {
    return parts.toArray(new LabelledPart[0]);
  }
}
