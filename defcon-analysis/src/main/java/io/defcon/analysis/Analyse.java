package io.defcon.analysis;

import io.defcon.analysis.graph.Analysis;
import io.defcon.analysis.jdk.JavaBase;
import io.defcon.analysis.report.ApiPage;
import io.defcon.analysis.report.TargetCounts;
import io.defcon.analysis.report.VerdictDiff;
import io.defcon.analysis.report.VerdictExplanation;
import io.defcon.analysis.report.VerdictWriter;
import io.defcon.analysis.rules.Rules;
import io.defcon.analysis.rules.Verb;
import io.defcon.analysis.statics.StaticsCheck;
import io.defcon.internal.sandbox.SafeText;
import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdicts;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The command line of the analyser. Each command is about the JDK that runs it, but for diff and
 * page.
 */
@Command(
    name = "bin/analyse",
    description =
        "Works out which members of the running JDK units may use. JAVA_HOME chooses the JDK.",
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:done, and nothing differs",
      "1:a check failed, or the files differ",
      "2:bad arguments or input"
    })
public final class Analyse {
  private static final int FAILED = 1;
  private static final int BAD_INPUT = 2;
  private static final String FILE_OR_RELEASE =
      "A verdict file, or the number of a release whose file ships.";
  private static final String DEFAULT_FILE =
      "A verdict file. By default, the one that ships for this JDK.";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Shows this.")
  boolean help;

  private final PrintWriter out;

  private Analyse(PrintWriter out) {
    this.out = out;
  }

  /** Runs one command. */
  public static void main(String[] arguments) {
    Charset charset = Charset.defaultCharset();
    System.exit(
        run(
            new PrintWriter(System.out, true, charset),
            new PrintWriter(System.err, true, charset),
            arguments));
  }

  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    return new CommandLine(new Analyse(out))
        .setOut(out)
        .setErr(err)
        .setExecutionExceptionHandler(
            (problem, command, parsed) -> {
              if (!(problem instanceof IllegalArgumentException
                  || problem instanceof IOException)) {
                throw problem;
              }
              err.println(
                  SafeText.oneLine(
                      problem instanceof IOException
                          ? problem + ". Check the path."
                          : String.valueOf(problem.getMessage())));
              return BAD_INPUT;
            })
        .execute(arguments);
  }

  @Command(description = "Writes the verdict file for this JDK.")
  void generate(@Parameters(paramLabel = "FILE", description = "Where to write it.") Path file)
      throws IOException {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || !Files.isDirectory(folder) || Files.isDirectory(file)) {
      throw new IllegalArgumentException(
          file + " cannot be written. Name a file in a folder that exists.");
    }
    Analysis analysis = Analysis.of(new JavaBase());
    Files.writeString(file, VerdictWriter.write(analysis));
    out.print(new TargetCounts(analysis));
    analysis.rules().unusedByAnalysis().forEach(out::println);
    if (!Verdicts.SHIPPED.contains(Runtime.version().feature())) {
      out.println(
          "The reviewed rules were read against JDK "
              + Verdicts.SHIPPED
              + ". Check their reasons against this one's source.");
    }
    out.flush();
  }

  @Command(
      description =
          "Analyses this JDK again. Fails if a verdict differs, or a rule matches nothing.")
  int check(
      @Parameters(paramLabel = "FILE", arity = "0..1", description = DEFAULT_FILE)
          @Nullable String file)
      throws IOException {
    Verdicts stored = readOwn(file);
    Analysis analysis = Analysis.of(new JavaBase());
    Verdicts fresh = Verdicts.parse("the analysis", VerdictWriter.write(analysis));
    List<String> faults = new ArrayList<>(VerdictDiff.between(stored, fresh));
    if (!stored.advice().equals(fresh.advice())) {
      faults.add("The advice differs.");
    }
    if (stored.isOfRunningBuild() && !stored.reachable().equals(fresh.reachable())) {
      faults.add("The reachable classes differ.");
    }
    if (!faults.isEmpty()) {
      faults.add("Review this, then make the file again with 'bin/analyse generate FILE'.");
    }
    faults.addAll(analysis.rules().unusedByAnalysis());
    return report(
        faults, "JDK " + Runtime.version() + " gives the same verdicts, and every rule matches.");
  }

  @Command(
      description =
          "Calls all that is allowed. Fails if a static of the JDK changes and no rule says that it may.")
  int statics(
      @Parameters(paramLabel = "FILE", arity = "0..1", description = DEFAULT_FILE)
          @Nullable String file)
      throws IOException, ReflectiveOperationException {
    Verdicts verdicts = readOwn(file);
    Rules rules = Rules.shipped();
    StaticsCheck.Result result = new StaticsCheck(new JavaBase(), verdicts, rules).run();
    out.println(result.summary());
    return report(
        Stream.concat(result.faults().stream(), rules.unused(verb -> verb == Verb.FILLED).stream())
            .toList(),
        "Only the reviewed caches changed.");
  }

  @Command(description = "Lists the verdicts that differ between two files.")
  int diff(
      @Parameters(paramLabel = "OLD", description = FILE_OR_RELEASE) String before,
      @Parameters(paramLabel = "NEW", description = FILE_OR_RELEASE) String after)
      throws IOException {
    return report(VerdictDiff.between(read(before), read(after)), "No verdict differs.");
  }

  @Command(description = "Gives each member's verdict, with its call path.")
  void explain(
      @Parameters(
              paramLabel = "CLASS#MEMBER",
              arity = "1..*",
              description = "Such as java.util.Locale#setDefault.")
          List<String> queries)
      throws IOException {
    JavaBase base = new JavaBase();
    List<Member> members =
        queries.stream().flatMap(query -> VerdictExplanation.find(base, query).stream()).toList();
    Analysis analysis = Analysis.of(base);
    members.forEach(member -> VerdictExplanation.of(analysis, member).forEach(out::println));
  }

  @Command(description = "Counts the targets that each step clears.")
  void funnel() throws IOException {
    out.print(new TargetCounts(Analysis.of(new JavaBase())));
    out.flush();
  }

  @Command(description = "Prints docs/jdk-members.md, from the files that ship.")
  void page() {
    out.print(ApiPage.write(Verdicts.SHIPPED.stream().map(Analyse::shipped).toList()));
    out.flush();
  }

  private int report(List<String> faults, String otherwise) {
    (faults.isEmpty() ? List.of(otherwise) : faults)
        .forEach(line -> out.println(SafeText.oneLine(line)));
    return faults.isEmpty() ? 0 : FAILED;
  }

  private static Verdicts readOwn(@Nullable String file) throws IOException {
    int release = Runtime.version().feature();
    Verdicts verdicts = file == null ? shipped(release) : read(file);
    if (verdicts.release() != release) {
      throw new IllegalArgumentException(
          "The file is for JDK "
              + verdicts.release()
              + ", and this is "
              + release
              + ". Set JAVA_HOME to that JDK.");
    }
    return verdicts;
  }

  private static Verdicts read(String fileOrRelease) throws IOException {
    return fileOrRelease.matches("\\d{1,4}")
        ? shipped(Integer.parseInt(fileOrRelease))
        : Verdicts.read(Path.of(fileOrRelease));
  }

  private static Verdicts shipped(int release) {
    return Verdicts.shipped(release)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "No file ships for JDK "
                        + release
                        + ". Make one with 'bin/analyse generate FILE'."));
  }
}
