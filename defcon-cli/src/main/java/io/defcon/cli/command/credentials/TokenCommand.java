package io.defcon.cli.command.credentials;

import io.defcon.cli.command.Subcommand;
import io.defcon.cli.text.CommandConsole;
import io.defcon.gateway.BearerToken;
import java.util.List;
import picocli.CommandLine.Command;

/** Makes a client's token. */
@Command(
    name = "token",
    description =
        "Makes a bearer token for a gateway's client, and its hash for the deployment file.")
public final class TokenCommand extends Subcommand implements Runnable {

  @Override
  public void run() {
    BearerToken token = BearerToken.generate();
    console()
        .result(
            List.of(
                "For the client alone, and kept nowhere else:",
                "  Authorization: Bearer " + token.secret(),
                "For its entry in the deployment file:",
                "  token-sha256: " + token.sha256()),
            CommandConsole.document().put("token", token.secret()).put("sha256", token.sha256()));
  }
}
