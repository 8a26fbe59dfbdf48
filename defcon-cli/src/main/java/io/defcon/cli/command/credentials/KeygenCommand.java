package io.defcon.cli.command.credentials;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.command.Subcommand;
import io.defcon.cli.file.NodeEntry;
import io.defcon.cli.file.NodeSection;
import io.defcon.cli.file.OptionValues;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.NodeKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Makes a node. */
@Command(
    name = "keygen",
    description = "Makes a node's secret NAME.key, and the NAME.address that its peers need.")
public final class KeygenCommand extends Subcommand implements Runnable {
  @Parameters(paramLabel = "NAME", description = "The files' path, without an ending.")
  private @Nullable Path name;

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      description =
          "The Kafka topic that the node reads. By default it is made from the key. The node goes on reading any that it had before.")
  private @Nullable String topic;

  @Option(
      names = "--for",
      paramLabel = "TIME",
      description = "How long the address holds (default ${DEFAULT-VALUE}).")
  private String validity = "365d";

  @Option(names = "--renew", description = "Keep the key, and sign a new address with it.")
  private boolean renew;

  @Override
  public void run() {
    Path keyFile = NodeSection.beside(requireNonNull(name), ".key");
    Path addressFile = NodeSection.beside(keyFile, ".address");
    Instant expiry = Instant.now().plus(OptionValues.time("--for", validity));
    for (Path file : List.of(keyFile, addressFile)) {
      if (!renew && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        throw Location.of(file)
            .error("it is there already; choose another name, or add --renew to keep the key");
      }
    }
    NodeKey key =
        renew ? NodeEntry.read(Location.of(keyFile), keyFile, NodeKey.class) : NodeKey.generate();

    Address old = null;
    if (Files.exists(addressFile)) {
      old = NodeEntry.read(Location.of(addressFile), addressFile, Address.class);
      if (!old.node().equals(key.id())) {
        throw Location.of(addressFile).error("it is another node's address; move it away");
      }
    }
    String usual = old != null ? old.topic() : "defcon-" + key.id().toString().substring(0, 16);
    Address address =
        Location.of("--topic").checked(() -> key.address(topic == null ? usual : topic, expiry));
    if (!renew) {
      CredentialOutput.write(key, keyFile);
    } else if (old != null && !old.topic().equals(address.topic())) {
      keepFormer(old, keyFile);
    }
    CredentialOutput.write(address, addressFile);
    console()
        .result(
            List.of(
                keyFile + " is the node's secret. Give its peers " + addressFile + ":",
                "  " + address),
            CredentialOutput.describe(address, CommandConsole.document())
                .put("file", addressFile.toString())
                .put("key", keyFile.toString()));
  }

  /** Its topic may hold records, and peers write to it until they have the new address. */
  private static void keepFormer(Address old, Path keyFile) {
    Path folder = NodeSection.formerAddresses(keyFile);
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw Location.of(folder).error(Phrases.reasonFor(e));
    }
    CredentialOutput.write(old, folder.resolve(System.currentTimeMillis() + ".address"));
  }
}
