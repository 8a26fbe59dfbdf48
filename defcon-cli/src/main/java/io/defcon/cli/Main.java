package io.defcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.Unit;
import io.defcon.cli.command.CheckCommand;
import io.defcon.cli.command.ExplainCommand;
import io.defcon.cli.command.ExploreCommand;
import io.defcon.cli.command.FlowsCommand;
import io.defcon.cli.command.PlanCommand;
import io.defcon.cli.command.RunCommand;
import io.defcon.cli.command.Subcommand;
import io.defcon.cli.command.credentials.CertsCommand;
import io.defcon.cli.command.credentials.DelegateCommand;
import io.defcon.cli.command.credentials.InspectCommand;
import io.defcon.cli.command.credentials.KeygenCommand;
import io.defcon.cli.command.credentials.TokenCommand;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.CommandException;
import io.defcon.cli.text.Location;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The {@code defcon} command. */
@Command(
    name = "defcon",
    description =
        "Checks unit jars, runs and reviews deployments, and makes keys for nodes and gateways.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      CheckCommand.class,
      ExplainCommand.class,
      RunCommand.class,
      FlowsCommand.class,
      PlanCommand.class,
      ExploreCommand.class,
      KeygenCommand.class,
      DelegateCommand.class,
      InspectCommand.class,
      CertsCommand.class,
      TokenCommand.class
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done.",
      "1:check refuses the jar; or in a run a unit threw or failed, or a line or event was refused; or explore found no plan within the budget; or inspect found a certificate expired.",
      "2:An argument or a file is wrong, or a deployment's jar is refused.",
      "3:A run lost events that it had accepted. Its totals say how many.",
      "130:Ctrl-C ended a run, which has drained with nothing to report.",
      "143:The same for SIGTERM."
    })
public final class Main implements Subcommand.Parent {
  private static final int BAD_INPUT = 2;

  @Option(
      names = "--json",
      scope = CommandLine.ScopeType.INHERIT,
      description = "Print results and messages as JSON, one object to a line.")
  private boolean json;

  private final InputStream in;
  private final OutputStream out;
  private final PrintWriter err;

  private Main(InputStream in, OutputStream out, OutputStream err) {
    this.in = in;
    this.out = out;
    this.err = new PrintWriter(err, true, UTF_8);
  }

  /** Runs one command and exits. */
  public static void main(String[] arguments) {
    OutputStream err = new FileOutputStream(FileDescriptor.err);
    byte[] full = "defcon: error: the heap is full; raise -Xmx in JAVA_OPTS\n".getBytes(UTF_8);
    try {
      System.exit(
          run(
              new FileInputStream(FileDescriptor.in),
              new FileOutputStream(FileDescriptor.out),
              err,
              arguments));
    } catch (OutOfMemoryError e) {
      System.err.write(full, 0, full.length);
      Runtime.getRuntime().halt(Subcommand.FAILED);
    }
  }

  static int run(InputStream in, OutputStream out, OutputStream err, String... arguments) {
    Main main = new Main(in, out, err);
    return new CommandLine(main)
        .setOut(new PrintWriter(out, true, UTF_8))
        .setErr(main.err)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(main::misused)
        .setExecutionExceptionHandler(
            (problem, command, parsed) -> {
              if (problem instanceof CommandException error) {
                main.console().error(error);
                return BAD_INPUT;
              }
              throw problem;
            })
        .execute(arguments);
  }

  private int misused(ParameterException problem, String[] arguments) {
    json |= List.of(arguments).contains("--json");
    List<String> near =
        problem instanceof CommandLine.UnmatchedArgumentException unknown
            ? unknown.getSuggestions()
            : List.of();
    console()
        .error(
            Location.of("defcon")
                .error(
                    problem.getMessage()
                        + (near.isEmpty() ? "" : "; did you mean " + String.join(" or ", near))
                        + "; see '"
                        + problem.getCommandLine().getCommandSpec().qualifiedName()
                        + " --help'"));
    return BAD_INPUT;
  }

  @Command(name = "classpath", description = "Prints the jar that units are compiled against.")
  void classPath() throws URISyntaxException {
    String jar =
        Path.of(Unit.class.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    console().result(List.of(jar), CommandConsole.document().put("classpath", jar));
  }

  @Override
  public CommandConsole console() {
    return new CommandConsole(in, out, err, json);
  }

  /** The build writes the version into a resource. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      try (InputStream in = Objects.requireNonNull(Main.class.getResourceAsStream("version.txt"))) {
        return new String[] {"defcon " + new String(in.readAllBytes(), UTF_8).strip()};
      }
    }
  }
}
