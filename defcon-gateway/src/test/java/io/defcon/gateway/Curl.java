package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Runs curl in a test's folder, against its gateway. */
final class Curl {
  private Curl() {}

  static Process start(Fleet site, String path, String... options) throws IOException {
    if (!Files.exists(site.folder.resolve("ca.crt"))) {
      Fleet.CA.authority().write(site.folder.resolve("ca.crt"), site.folder.resolve("ca.key"));
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                "curl", "-q", "-sSN", "--noproxy", "*", "--max-time", "60", "--cacert", "ca.crt"));
    command.addAll(List.of(options));
    command.add(site.gateway.uri() + path);
    return new ProcessBuilder(command)
        .directory(site.folder.toFile())
        .redirectErrorStream(true)
        .start();
  }

  static String run(Fleet site, String path, String... options) throws IOException {
    return new String(start(site, path, options).getInputStream().readAllBytes(), UTF_8);
  }
}
