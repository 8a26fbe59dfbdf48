package io.defcon.cli.yaml;

import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A mapping with fixed keys. Any other key is a mistake, so that none is ever ignored. */
public final class YamlSection {
  private final Location location;
  private final String what;
  private final Map<String, YamlNode> values = new HashMap<>();

  YamlSection(YamlNode node, String what, List<String> keys) {
    this.location = node.location();
    this.what = what;
    for (YamlNode.Entry entry :
        node.entries(what + ", with keys from " + String.join(", ", keys))) {
      String key = entry.key().value();
      if (!keys.contains(key)) {
        String cure =
            key.contains("=")
                ? "; write 'key: value', and put a value that has a comma in quotes"
                : " in " + what + "; " + Phrases.suggest(key, keys);
        throw entry.error("unknown key " + Phrases.quote(key) + cure);
      }
      values.put(key, entry.value());
    }
  }

  /** The value, if the key is there. */
  public Optional<YamlNode> find(String key) {
    return Optional.ofNullable(values.get(key));
  }

  /** What the key's value is read as, if the key is there. */
  public <T> @Nullable T orNull(String key, Function<YamlNode, T> read) {
    return find(key).map(read).orElse(null);
  }

  /** The value of a list that decides nothing about secrets, or an empty one. */
  public YamlNode get(String key) {
    return find(key).orElse(new YamlNode.Scalar(location, "", true, ""));
  }

  /**
   * The value of a security setting, or an empty one if the key is not there. A key with nothing
   * after it is a mistake, since its list may have been commented out.
   */
  public YamlNode setting(String key) {
    Optional<YamlNode> written = find(key);
    if (written.isPresent() && written.get().isEmpty()) {
      throw written
          .get()
          .error(
              "'"
                  + key
                  + "' has nothing after it; give it a value, or remove the key if you mean none");
    }
    return get(key);
  }

  /** The value of a key that must be there. */
  public YamlNode require(String key) {
    return find(key).orElseThrow(() -> location.error(what + " has no '" + key + "'; add it"));
  }
}
