package io.defcon.cli.command.credentials;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.cli.command.Subcommand;
import io.defcon.cli.file.NodeEntry;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeKey;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Shows keys and certificates. */
@Command(
    name = "inspect",
    description =
        "Checks keys, addresses and delegations, and says what they hold. Of a jar it gives the SHA-256.")
public final class InspectCommand extends Subcommand implements Callable<Integer> {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "No secret is printed.")
  private List<Path> files = new ArrayList<>();

  @Override
  public Integer call() throws NoSuchAlgorithmException {
    boolean expired = false;
    for (Path file : files) {
      ObjectNode json = CommandConsole.document().put("file", file.toString());
      List<String> lines = new ArrayList<>();
      if (file.toString().toLowerCase(Locale.ROOT).endsWith(".jar")) {
        String hash = sha256(file);
        json.put("kind", "jar").put("sha256", hash);
        lines.addAll(List.of(file + ": a jar", "  sha256: " + hash));
      } else {
        Credential credential = NodeEntry.read(Location.of(file), file, Credential.class);
        boolean over = CredentialOutput.describe(credential, json).path("expired").asBoolean();
        expired |= over;
        lines.add(file + ": " + (over ? "EXPIRED " : "") + json.path("kind").asText());
        describe(credential, lines);
      }
      console().result(lines, json);
    }
    return expired ? FAILED : 0;
  }

  private static void describe(Credential credential, List<String> lines) {
    if (credential instanceof NodeKey key) {
      lines.add("  node:   " + key.id());
    } else if (credential instanceof Address address) {
      lines.add("  node:   " + address.node());
      lines.add("  topic:  " + address.topic());
      lines.add("  until:  " + address.expiry());
    } else if (credential instanceof Delegation delegation) {
      delegation.parent().ifPresent(parent -> describe(parent, lines));
      lines.add("  issuer: " + delegation.issuer());
      lines.add("  trusts: " + delegation.subject());
      lines.add("  with:   " + delegation.tag());
      lines.add("  until:  " + delegation.expiry());
    }
  }

  private static String sha256(Path file) throws NoSuchAlgorithmException {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw Location.of(file).error(Phrases.reasonFor(e));
    }
    return HexFormat.of().formatHex(digest.digest());
  }
}
