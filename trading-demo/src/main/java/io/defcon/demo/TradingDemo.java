package io.defcon.demo;

import static java.util.Objects.requireNonNull;

import io.defcon.Unit;
import io.defcon.demo.host.TradingDay;
import io.defcon.demo.host.books.DaySummary;
import io.defcon.demo.host.setup.HostOptions;
import io.defcon.demo.host.setup.Isolation;
import io.defcon.demo.host.setup.RunFailedException;
import io.defcon.demo.host.setup.TradingSettings;
import io.defcon.demo.market.Pair;
import io.defcon.demo.market.SyntheticMarket;
import io.defcon.demo.page.ReportPage;
import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.Tick;
import io.defcon.demo.ticks.files.TickFiles;
import io.defcon.isolation.UnitRejectedException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command. */
@Command(
    name = "trading-demo",
    sortOptions = false,
    subcommands = {TicksCommand.class, KafkaCommand.class},
    description = {
      "Runs rival pairs traders, a broker, a regulator and a rogue, in one JVM or on several nodes.",
      "Without --ticks it makes up a market and feeds it at 10,000 ticks a second.",
      ""
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:The day ended, the books balance and the rogue got nothing secret.",
      "1:The run or one of those checks failed.",
      "2:A file or an option is wrong."
    })
public final class TradingDemo implements Callable<Integer> {
  private static final int SYNTHETIC_TICKS_PER_SECOND = 10_000;
  private static final int MAX_TRADERS = 20_000;
  private static final int MAX_WINDOW = 1_000_000;
  private static final long MAX_WINDOW_TOTAL = 20_000_000;
  private static final int MAX_WORKERS = 64;
  private static final int MAX_NODES = 16;

  @Option(
      names = "--ticks",
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "Files of trades, quotes or bars. They replay on their own clock, with the same result every time.")
  private List<Path> files = new ArrayList<>();

  @Mixin private FileOptions fileOptions = new FileOptions();

  @Option(
      names = "--pair",
      paramLabel = "A/B",
      description = "The pair that all trade. By default each picks one.")
  private @Nullable String pair;

  @Option(
      names = "--traders",
      paramLabel = "N",
      description = "Honest traders (default ${DEFAULT-VALUE}).")
  private int traders = 200;

  @Option(
      names = "--window",
      paramLabel = "N",
      description =
          "Spreads in the rolling window (default ${DEFAULT-VALUE}). The first trader uses this, --entry and --exit exactly; others vary them.")
  private int window = 500;

  @Option(
      names = "--entry",
      paramLabel = "Z",
      description = "The z-score at which to open (default ${DEFAULT-VALUE}).")
  private double entry = 2;

  @Option(
      names = "--exit",
      paramLabel = "Z",
      description = "The z-score at which to close (default ${DEFAULT-VALUE}).")
  private double exit = 0.5;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Decides the traders and the made-up market (default ${DEFAULT-VALUE}).")
  private long seed = 1;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "Worker threads. With this, files run threaded too, and fills may vary.")
  private @Nullable Integer workers;

  @Option(
      names = "--isolation",
      paramLabel = "LEVEL",
      description =
          "How the parties' code runs: trusted, woven (the default), or process, which is woven and in child JVMs. Your own strategy is woven at least.")
  private Isolation isolation = Isolation.WOVEN;

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description =
          "Spread the traders over this many processes, joined by Kafka (default ${DEFAULT-VALUE}). With more than 1, files run threaded too.")
  private int nodes = 1;

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "The broker for --nodes. By default one is started on loopback.")
  private @Nullable String kafka;

  @Mixin private StrategyOptions strategyOptions = new StrategyOptions();

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write a page about the run, as one HTML file.")
  private @Nullable Path report;

  @Option(names = "--json", description = "Print the summary as one JSON object.")
  private boolean json;

  @SuppressWarnings("UnusedVariable") // picocli reads it.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  private boolean help;

  @CommandLine.Spec private @Nullable CommandSpec spec;

  private TradingDemo() {}

  /** Runs the demo and exits. */
  public static void main(String[] arguments) {
    // What is printed is data, so it must not depend on the machine's locale.
    PrintWriter out =
        new PrintWriter(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
    int exitCode = command().setOut(out).execute(arguments);
    out.flush();
    System.exit(exitCode);
  }

  static CommandLine command() {
    return new CommandLine(new TradingDemo())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(
            (e, arguments) ->
                complain(
                    e.getCommandLine(),
                    new BadInputException(
                        e.getMessage()
                            + (e instanceof UnmatchedArgumentException
                                ? "; files go after --ticks, and --help has the options"
                                : "; see --help")),
                    2))
        .setExecutionExceptionHandler(
            (e, command, parsed) -> {
              if (e instanceof BadInputException) {
                return complain(command, e, 2);
              } else if (e instanceof RunFailedException || e instanceof UnitRejectedException) {
                return complain(command, e, 1);
              }
              throw e;
            });
  }

  private static int complain(CommandLine command, Exception problem, int exitCode) {
    command.getErr().println("trading-demo: " + problem.getMessage());
    return exitCode;
  }

  @Override
  public Integer call() throws IOException {
    checkOptions();
    CommandLine command = requireNonNull(spec).commandLine();
    PrintWriter err = command.getErr();
    ReportFile page =
        report == null
            ? null
            : new ReportFile(
                report, Stream.concat(files.stream(), strategyOptions.jars().stream()).toList());
    TradingDay.Outcome outcome = run(strategyOptions.load(err), err);
    DaySummary summary = outcome.summary();
    DaySummary.Strategy yours = summary.strategy();
    if (summary.signals() == 0) {
      err.println(
          "No monitor signalled. It needs more than --window ticks of its pair; try a smaller --window or --entry.");
    }
    if (yours != null && yours.orders() == 0) {
      err.println(
          "Your strategy placed no order. To trade, it publishes an event with the parts type = 'target', symbol and position.");
    }
    command.getOut().println(json ? SummaryPrinter.json(summary) : SummaryPrinter.text(summary));
    if (page != null) {
      page.write(ReportPage.of(summary, requireNonNull(outcome.dayRecord())));
      err.println("The report is in " + report);
    }
    return summary.passesChecks() ? 0 : 1;
  }

  private TradingDay.Outcome run(@Nullable Class<? extends Unit> strategy, PrintWriter err)
      throws IOException {
    if (files.isEmpty()) {
      List<Pair> pairs =
          pair == null ? SyntheticMarket.pairs() : List.of(Pair.parse(pair, List.of()));
      List<Tick> ticks = SyntheticMarket.generate(pairs, seed);
      return run(strategy, err, pairs, ticks, ticks.size());
    }
    try (TickFiles ticks = fileOptions.read(files, err)) {
      List<String> symbols = ticks.symbols();
      return run(
          strategy,
          err,
          pair == null ? Pair.among(symbols) : List.of(Pair.parse(pair, symbols)),
          ticks,
          ticks.count());
    }
  }

  private TradingDay.Outcome run(
      @Nullable Class<? extends Unit> strategy,
      PrintWriter err,
      List<Pair> pairs,
      Iterable<Tick> ticks,
      long count) {
    int threads = workers != null ? workers : files.isEmpty() || nodes > 1 ? 1 : 0;
    TradingSettings settings =
        new TradingSettings(
            pairs,
            traders,
            window,
            entry,
            exit,
            seed,
            threads,
            files.isEmpty() ? SYNTHETIC_TICKS_PER_SECOND : 0);
    try (ProgressLine progress = new ProgressLine(err, count)) {
      return TradingDay.run(
          settings,
          ticks,
          count,
          new HostOptions(
              isolation, nodes, kafka, strategy, report != null, err::println, progress));
    }
  }

  private void checkOptions() {
    require(traders >= 1 && traders <= MAX_TRADERS, "--traders must be from 1 to " + MAX_TRADERS);
    require(window >= 2 && window <= MAX_WINDOW, "--window must be from 2 to " + MAX_WINDOW);
    require(
        (long) window * traders <= MAX_WINDOW_TOTAL,
        "--window times --traders must be at most " + MAX_WINDOW_TOTAL);
    require(entry > 0 && Double.isFinite(entry), "--entry must be a number above 0");
    require(
        exit < entry && Double.isFinite(exit),
        "--exit is " + exit + ", and must be a number below --entry");
    require(
        workers == null || (workers >= 1 && workers <= MAX_WORKERS),
        "--workers must be from 1 to " + MAX_WORKERS);
    require(nodes >= 1 && nodes <= MAX_NODES, "--nodes must be from 1 to " + MAX_NODES);
    require(kafka == null || nodes > 1, "--kafka joins nodes; add --nodes 3, or leave it out");
    require(
        report == null || nodes == 1,
        "--report shows secrets that never leave their nodes; leave out it or --nodes");
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw new BadInputException(rule);
    }
  }
}
