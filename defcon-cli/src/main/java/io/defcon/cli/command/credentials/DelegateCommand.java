package io.defcon.cli.command.credentials;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.command.Subcommand;
import io.defcon.cli.file.NodeEntry;
import io.defcon.cli.file.OptionValues;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Location;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeId;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Signs a delegation. */
@Command(
    name = "delegate",
    sortOptions = false,
    description =
        "Trusts a node with a tag: to read, endorse, grant and pass it on. Only time revokes this.")
public final class DelegateCommand extends Subcommand implements Runnable {

  @Option(names = "--key", required = true, paramLabel = "FILE", description = "The issuer's key.")
  private @Nullable Path keyFile;

  @Option(names = "--tag", paramLabel = "NAME", description = "A tag of the issuer's.")
  private @Nullable String tag;

  @Option(
      names = "--class",
      paramLabel = "NAME",
      description = "Or every tag that the issuer's units create with this name.")
  private @Nullable String tagClass;

  @Option(
      names = "--parent",
      paramLabel = "FILE",
      description = "Or what this delegation trusts the issuer with, until it ends at the latest.")
  private @Nullable Path parentFile;

  @Option(
      names = "--to",
      required = true,
      paramLabel = "FILE",
      description = "The address of the node to trust.")
  private @Nullable Path addressFile;

  @Option(
      names = "--for",
      required = true,
      paramLabel = "TIME",
      description = "How long, such as 12h or 30d.")
  private @Nullable String validity;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "Where it goes. Only a delegation is replaced.")
  private @Nullable Path out;

  @Override
  public void run() {
    if (Stream.of(tag, tagClass, parentFile).filter(Objects::nonNull).count() != 1) {
      throw Location.of("defcon").error("give one of --tag, --class and --parent");
    }
    Instant expiry = Instant.now().plus(OptionValues.time("--for", requireNonNull(validity)));
    NodeKey key = read(requireNonNull(keyFile), NodeKey.class);
    NodeId to = read(requireNonNull(addressFile), Address.class).node();
    if (to.equals(key.id())) {
      throw Location.of(addressFile)
          .error("this is the issuer's own address; give the other node's");
    }
    Delegation delegation;
    if (parentFile != null) {
      delegation = passOn(key, parentFile, to, expiry);
    } else if (tag != null) {
      delegation = key.delegate(TagName.of(key.id(), OptionValues.name("--tag", tag)), to, expiry);
    } else {
      delegation =
          Location.of("--class")
              .checked(
                  () ->
                      key.delegate(
                          TagName.classOf(key.id(), requireNonNull(tagClass)), to, expiry));
    }
    checkReplaceable(requireNonNull(out));
    CredentialOutput.write(delegation, out);
    console()
        .result(
            List.of(out + ": " + delegation),
            CredentialOutput.describe(delegation, CommandConsole.document())
                .put("file", out.toString()));
  }

  private static Delegation passOn(NodeKey key, Path file, NodeId to, Instant expiry) {
    Delegation parent = read(file, Delegation.class);
    if (!parent.subject().equals(key.id())) {
      throw Location.of(file)
          .error("it trusts another node than that of --key; give that one's key");
    } else if (!Instant.now().isBefore(parent.expiry())) {
      throw Location.of(file).error("it expired at " + parent.expiry() + "; get a new one");
    }
    try {
      return key.delegate(parent, parent.tag(), to, expiry);
    } catch (IllegalArgumentException e) {
      throw Location.of(file).error(e.getMessage() + "; ask a node nearer to the tag's creator");
    }
  }

  private void checkReplaceable(Path file) {
    try {
      if (Files.notExists(file)
          || (Credential.read(file, Credential.class) instanceof Delegation
              && (parentFile == null || !Files.isSameFile(file, parentFile)))) {
        return;
      }
    } catch (IOException e) {
      // Then it is something else.
    }
    throw Location.of(file).error("it is there already, with another use; choose another --out");
  }

  private static <T extends Credential> T read(Path file, Class<T> type) {
    return NodeEntry.read(Location.of(file), file, type);
  }
}
