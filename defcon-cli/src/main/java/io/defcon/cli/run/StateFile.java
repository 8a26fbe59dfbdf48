package io.defcon.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.cli.text.Encodings;
import io.defcon.cli.text.Json;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.formats.files.PrivateFiles;
import io.defcon.formats.json.BadJsonException;
import io.defcon.formats.json.JsonValueWriter;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Version 1 of the file that keeps each tag's identity. Nothing is ever taken out of it. */
final class StateFile {
  private static final int VERSION = 1;
  private static final int MAX_MEBIBYTES = 64;
  private static final String CURE =
      "; restore it from a backup, or delete it to give every tag a new identity";

  private static final JsonValueWriter.Dialect FORMAT =
      new JsonValueWriter.Dialect(
          null, Integer.MAX_VALUE, key -> key, (uuid, out) -> out.value(uuid.toString()));

  private StateFile() {}

  /** The identity of each of these tags. New ones are on the disk before this returns. */
  static Map<String, UUID> identities(Path file, List<String> tags) {
    try {
      Path real = Files.exists(file) ? file.toRealPath() : file;
      Map<String, UUID> known = read(real);
      return known.keySet().containsAll(tags) ? known : extend(real, tags);
    } catch (IOException e) {
      throw Location.of(file)
          .error(
              "the tags' identities cannot be saved: "
                  + Phrases.reasonFor(e)
                  + ", or set 'state' to another path");
    }
  }

  /** Under a lock, or two runs that start together would each make their own. */
  private static synchronized Map<String, UUID> extend(Path file, List<String> tags)
      throws IOException {
    try (FileChannel lock =
        FileChannel.open(
            file.resolveSibling("." + file.getFileName() + ".lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      lock.lock();
      Map<String, UUID> all = read(file);
      tags.forEach(tag -> all.computeIfAbsent(tag, name -> UUID.randomUUID()));
      JsonValueWriter json = new JsonValueWriter(FORMAT, Integer.MAX_VALUE).indented();
      json.beginObject().key("version").value(VERSION).key("tags").value(all).endObject();
      PrivateFiles.replace(file, (new String(json.finish(), UTF_8) + "\n").getBytes(UTF_8));
      return all;
    }
  }

  private static Map<String, UUID> read(Path file) {
    Map<String, UUID> tags = new LinkedHashMap<>();
    if (Files.notExists(file)) {
      return tags;
    }
    Location location = Location.of(file);
    Map<?, ?> document;
    try {
      Object written = Json.read(Encodings.read(file, MAX_MEBIBYTES));
      document = written instanceof Map<?, ?> object ? object : Map.of();
    } catch (BadJsonException e) {
      throw location.error("the state file is not JSON" + CURE);
    }
    long version = document.get("version") instanceof Long number ? number : 0;
    if (version > VERSION) {
      throw location.error(
          "the state file is of version "
              + version
              + ", and this release reads "
              + VERSION
              + "; use a later release");
    }
    if (version != VERSION
        || !(document.get("tags") instanceof Map<?, ?> listed)
        || document.size() != 2) {
      throw location.error("a state file has 'version' and 'tags' and nothing else" + CURE);
    }
    Set<UUID> seen = new HashSet<>();
    for (Map.Entry<?, ?> tag : listed.entrySet()) {
      String name = tag.getKey().toString();
      String identity = tag.getValue().toString();
      if (!identity.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
        throw location.error("the identity of " + Phrases.quote(name) + " is not a UUID" + CURE);
      } else if (!seen.add(UUID.fromString(identity))) {
        throw location.error(
            Phrases.quote(name)
                + " has another tag's identity, so neither would keep a secret from the other; remove its line");
      }
      tags.put(name, UUID.fromString(identity));
    }
    return tags;
  }
}
