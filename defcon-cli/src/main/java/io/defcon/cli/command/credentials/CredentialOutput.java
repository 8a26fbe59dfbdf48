package io.defcon.cli.command.credentials;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;

/** What the commands for keys and certificates share. */
final class CredentialOutput {
  private CredentialOutput() {}

  static void write(Credential credential, Path file) {
    try {
      credential.write(file);
    } catch (IOException e) {
      throw Location.of(file).error("it cannot be written: " + Phrases.reasonFor(e));
    }
  }

  /** Adds what it says, and never a secret. */
  static ObjectNode describe(Credential credential, ObjectNode json) {
    if (credential instanceof NodeKey key) {
      json.put("kind", "key").put("node", key.id().toString());
    } else if (credential instanceof Address address) {
      json.put("kind", "address").put("node", address.node().toString());
      until(address.expiry(), json.put("topic", address.topic()));
    } else if (credential instanceof Delegation delegation) {
      TagName tag = delegation.tag();
      json.put("kind", "delegation")
          .put("issuer", delegation.issuer().toString())
          .put("subject", delegation.subject().toString())
          .putObject("tag")
          .put("creator", tag.creator().toString())
          .put("kind", tag.kind().name().toLowerCase(Locale.ROOT))
          .put("name", tag.name())
          .put("serial", tag.serial().toString());
      until(delegation.expiry(), json);
      delegation.parent().ifPresent(parent -> describe(parent, json.putObject("parent")));
    }
    return json;
  }

  private static void until(Instant expiry, ObjectNode json) {
    json.put("expiry", expiry.toString()).put("expired", !Instant.now().isBefore(expiry));
  }
}
