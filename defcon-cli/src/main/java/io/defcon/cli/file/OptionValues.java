package io.defcon.cli.file;

import io.defcon.cli.text.Location;
import io.defcon.cli.yaml.YamlNode;
import java.time.Duration;

/** Reads an option's value just as the deployment file would. */
public final class OptionValues {
  private OptionValues() {}

  /** A tag's name. */
  public static String name(String option, String written) {
    return SettingReader.name(scalar(option, written));
  }

  /** A time above 0. */
  public static Duration time(String option, String written) {
    Duration time = SettingReader.time(scalar(option, written));
    if (time.toSeconds() == 0) {
      throw scalar(option, written).expected("a second or more, such as 30d");
    }
    return time;
  }

  private static YamlNode scalar(String option, String written) {
    return new YamlNode.Scalar(Location.of(option), written, false, "");
  }
}
