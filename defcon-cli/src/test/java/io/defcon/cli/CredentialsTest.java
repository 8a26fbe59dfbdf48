package io.defcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.NodeKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest extends CommandRuns {
  @BeforeEach
  void makeNodes() {
    for (String node : List.of("a", "b", "c")) {
      assertThat(run("keygen @" + node).exitCode()).isZero();
    }
    assertThat(run("delegate --key @a.key --tag red --to @b.address --for 1h --out @ab").exitCode())
        .isZero();
  }

  @Test
  void aChainNamesEachLinkAndEndsWithItsParent() throws IOException {
    run("delegate --key @b.key --parent @ab --to @c.address --for 30d --out @bc");
    JsonNode chain = run("--json inspect @bc").json();
    assertThat(chain.get("subject")).isEqualTo(node("c"));
    assertThat(chain.get("issuer")).isEqualTo(node("b"));
    assertThat(chain.at("/tag/creator")).isEqualTo(node("a"));
    assertThat(chain.get("expiry")).isEqualTo(chain.at("/parent/expiry"));
  }

  @Test
  void renewingKeepsTheKeyAndTheTopic() throws IOException {
    run("keygen @a --renew --topic mine --for 1h");
    String key = Files.readString(folder.resolve("a.key"));
    JsonNode before = run("--json inspect @a.address").json();
    JsonNode after = run("--json keygen @a --renew").json();
    assertThat(folder.resolve("a.key")).hasContent(key);
    assertThat(after.get("topic").asText()).isEqualTo("mine");
    assertThat(after.get("expiry").asText()).isGreaterThan(before.get("expiry").asText());
  }

  @Test
  void anExpiredCertificateGivesExitCode1() throws IOException {
    Credential.read(folder.resolve("a.key"), NodeKey.class)
        .address("old", Instant.EPOCH)
        .write(folder.resolve("old"));
    Outcome outcome = run("inspect @a.key @old");
    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.out()).contains("EXPIRED address");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "keygen @a | add --renew",
        "keygen @d --topic a/b | a topic's name",
        "keygen @d --for soon | --for",
        "keygen @none/d | cannot be written",
        "delegate --key @a.key --to @b.address --for 1h --out @x | one of --tag",
        "delegate --key @a.address --tag t --to @b.address --for 1h --out @x | its key file",
        "delegate --key @a.key --tag t --to @a.address --for 1h --out @x | issuer's own",
        "delegate --key @a.key --tag t --to @b.address --for 1h --out @a.key | another --out",
        "delegate --key @c.key --parent @ab --to @a.address --for 1h --out @x | another node",
        "inspect @absent | no such file"
      })
  void aMistakeNamesItsCureAndChangesNoFile(String arguments, String message) throws IOException {
    List<String> before = contents();
    Outcome outcome = run(arguments);
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains(message);
    assertThat(contents()).isEqualTo(before);
  }

  private List<String> contents() throws IOException {
    List<String> all = new ArrayList<>();
    try (var files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) {
        all.add(file + Files.readString(file));
      }
    }
    return all;
  }

  private JsonNode node(String name) throws IOException {
    return run("--json inspect @" + name + ".key").json().get("node");
  }

  /** A word that begins with @ is a file in the folder. */
  private Outcome run(String line) {
    return defcon(
        List.of(line.split(" ")).stream()
            .map(word -> word.startsWith("@") ? folder.resolve(word.substring(1)) : word)
            .toArray());
  }
}
