package io.defcon.cli;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.text.Console;
import io.defcon.gateway.BearerToken;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** Makes a client's token. */
@Command(
    name = "token",
    description =
        "Makes a bearer token for a gateway's client, and its hash for the deployment file.")
final class TokenCommand implements Runnable {
  @ParentCommand private @Nullable Main main;

  @Override
  public void run() {
    BearerToken token = BearerToken.generate();
    requireNonNull(main)
        .console()
        .result(
            List.of(
                "For the client alone, and kept nowhere else:",
                "  Authorization: Bearer " + token.secret(),
                "For its entry in the deployment file:",
                "  token-sha256: " + token.sha256()),
            Console.document().put("token", token.secret()).put("sha256", token.sha256()));
  }
}
