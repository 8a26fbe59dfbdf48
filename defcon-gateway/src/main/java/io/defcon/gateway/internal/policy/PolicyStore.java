package io.defcon.gateway.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.defcon.formats.files.BadFileException;
import io.defcon.formats.files.FolderLock;
import io.defcon.formats.files.PrivateFiles;
import io.defcon.formats.files.Sha256;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.json.BodyParser;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.gateway.internal.json.RequestObject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Keeps each client's policies in a file of its own, which only its owner can read and of which a
 * crash leaves the old or the new. Thread-safe for different clients.
 */
public final class PolicyStore implements AutoCloseable {
  private static final long VERSION = 1;

  private final Path folder;
  private final FolderLock lock;

  public PolicyStore(Path state) throws IOException {
    if (Files.exists(state) && !Files.isDirectory(state)) {
      throw new BadFileException(
          state, "it is not a folder; give the gateway a folder for its state");
    }
    PrivateFiles.createFolder(state);
    folder = state.toRealPath();
    lock =
        new FolderLock(
            folder,
            "gateway.lock",
            "another gateway keeps its state here; give each a folder of its own");
  }

  /** A hash, since file systems differ over case and over what a name may hold. */
  private Path file(String client) {
    return folder.resolve(
        "policies-" + Sha256.of(client.getBytes(UTF_8)).substring(0, 32) + ".json");
  }

  /**
   * A publisher that has a fallback and has lost its policies would show what they hid. So each
   * such one is given a file, and one that lacks it is pointed out, or refused if it looks renamed.
   *
   * @param publishers for each, whether it has a fallback
   */
  public void reconcile(Map<String, Boolean> publishers, Consumer<String> notices)
      throws IOException {
    Set<Path> stray = new TreeSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "policies-*.json")) {
      files.forEach(stray::add);
    }
    List<String> bare =
        publishers.keySet().stream()
            .filter(
                client -> !stray.contains(file(client)) && requireNonNull(publishers.get(client)))
            .toList();
    publishers.keySet().forEach(client -> stray.remove(file(client)));
    for (Path file : stray) {
      if (!bare.isEmpty()) {
        throw new BadFileException(
            file,
            "no publisher owns these policies, and '"
                + bare.get(0)
                + "' would publish without any; give the client in this file its name back, or move the file away");
      }
      notices.accept("no publisher owns the policies in " + file + "; move the file away");
    }
    for (String client : bare) {
      write(client, new PolicySet(List.of(), new TreeMap<>()));
    }
    if (!bare.isEmpty()) {
      notices.accept(
          "'"
              + bare.get(0)
              + (bare.size() == 1 ? "' has" : "' and " + (bare.size() - 1) + " more have")
              + " no policies in "
              + folder
              + " yet, so only the configured audiences apply; if there were some, stop and restore that folder");
    }
  }

  /** It fails rather than go on without a policy, which could show what that one hides. */
  public SortedMap<String, PolicySet.Installed> read(String client) throws IOException {
    Path file = file(client);
    if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
      return new TreeMap<>();
    }
    try {
      LimitValues limits = LimitValues.widest();
      Object document = BodyParser.request(ByteBuffer.wrap(Files.readAllBytes(file)), limits);
      if (document instanceof Map<?, ?> map
          && map.get("version") instanceof Long v
          && v > VERSION) {
        throw new BadFileException(
            file, "it is of version " + v + ", and this release reads 1; use a later release");
      }
      RequestObject stored =
          new RequestObject(document, "the file", "version", "client", "policies");
      if (stored.get("version", Long.class, "1") != VERSION
          || !stored.text("client").equals(client)) {
        throw new HttpProblem(400, "It has another version or client.");
      }
      return PolicySet.parse(
          stored.get("policies", Map.class, "an object"),
          one -> PolicySet.Installed.stored(one, limits));
    } catch (HttpProblem problem) {
      throw new BadFileException(
          file,
          "the policies of '"
              + client
              + "' are damaged; restore the file, or remove it and have them installed again");
    }
  }

  /** Once it returns, a restart finds these. If it throws, a restart finds these or the old. */
  void write(String client, PolicySet policies) throws IOException {
    PrivateFiles.replace(
        file(client),
        GatewayJson.write(
            GatewayJson.object(
                "version", VERSION, "client", client, "policies", policies.sources())));
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
