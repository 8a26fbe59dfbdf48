package io.defcon.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.cli.text.Encodings;
import io.defcon.cli.text.Json;
import io.defcon.cli.text.Place;
import io.defcon.cli.text.Words;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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

  private StateFile() {}

  /** The identity of each of these tags. New ones are on the disk before this returns. */
  static Map<String, UUID> identities(Path file, List<String> tags) {
    try {
      Path real = Files.exists(file) ? file.toRealPath() : file;
      Map<String, UUID> known = read(real);
      return known.keySet().containsAll(tags) ? known : extend(real, tags);
    } catch (IOException e) {
      throw Place.of(file)
          .mistake(
              "the tags' identities cannot be saved: "
                  + Words.trouble(e)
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
      ObjectNode document = Json.MAPPER.createObjectNode().put("version", VERSION);
      ObjectNode listed = document.putObject("tags");
      all.forEach((name, identity) -> listed.put(name, identity.toString()));
      replace(file, (document.toPrettyString() + "\n").getBytes(UTF_8));
      return all;
    }
  }

  private static Map<String, UUID> read(Path file) {
    Map<String, UUID> tags = new LinkedHashMap<>();
    if (Files.notExists(file)) {
      return tags;
    }
    Place place = Place.of(file);
    JsonNode document;
    try {
      document = Json.MAPPER.readTree(Encodings.read(file, MAX_MEBIBYTES));
    } catch (JsonProcessingException e) {
      throw place.mistake("the state file is not JSON" + CURE);
    }
    JsonNode version = document.path("version");
    if (version.isInt() && version.intValue() > VERSION) {
      throw place.mistake(
          "the state file is of version "
              + version
              + ", and this release reads "
              + VERSION
              + "; use a later release");
    } else if (!version.isInt()
        || version.intValue() != VERSION
        || !document.path("tags").isObject()
        || document.size() != 2) {
      throw place.mistake("a state file has 'version' and 'tags' and nothing else" + CURE);
    }
    Set<UUID> seen = new HashSet<>();
    for (Map.Entry<String, JsonNode> tag : document.path("tags").properties()) {
      String identity = tag.getValue().asText();
      if (!identity.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
        throw place.mistake(
            "the identity of " + Words.quote(tag.getKey()) + " is not a UUID" + CURE);
      } else if (!seen.add(UUID.fromString(identity))) {
        throw place.mistake(
            Words.quote(tag.getKey())
                + " has another tag's identity, so neither would keep a secret from the other; remove its line");
      }
      tags.put(tag.getKey(), UUID.fromString(identity));
    }
    return tags;
  }

  /** A crash leaves the old file or the new one. Only the owner can read a temporary file. */
  private static void replace(Path file, byte[] contents) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    Path temporary = Files.createTempFile(folder, ".defcon-state", ".tmp");
    try {
      Files.write(temporary, contents, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel entries = FileChannel.open(folder)) {
        entries.force(true);
      }
    }
  }
}
