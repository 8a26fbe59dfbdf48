package io.defcon.cli.file;

import io.defcon.cli.text.Place;
import io.defcon.cli.yaml.Node;
import java.time.Duration;

/** Reads an option's value just as the deployment file would. */
public final class Arguments {
  private Arguments() {}

  /** A tag's name. */
  public static String name(String option, String written) {
    return Values.name(scalar(option, written));
  }

  /** A time above 0. */
  public static Duration time(String option, String written) {
    Duration time = Values.time(scalar(option, written));
    if (time.toSeconds() == 0) {
      throw scalar(option, written).expected("a second or more, such as 30d");
    }
    return time;
  }

  private static Node scalar(String option, String written) {
    return new Node.Scalar(Place.of(option), written, false, "");
  }
}
