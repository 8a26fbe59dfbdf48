package io.defcon.cli.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.cli.setup.LoadedJars;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Location;
import io.defcon.isolation.MemberVerdict;
import io.defcon.isolation.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Looks members of the JDK up in the verdicts that the sandbox enforces. */
@Command(
    name = "explain",
    description = "Says whether units may use a member of the JDK, and if not, why.")
public final class ExplainCommand extends Subcommand implements Runnable {
  @Parameters(
      arity = "1..*",
      paramLabel = "CLASS#MEMBER",
      description = "Such as java.lang.System#getenv, or java.util.Random#new for constructors.")
  private List<String> members = new ArrayList<>();

  @Option(
      names = "--verdicts",
      paramLabel = "FILE",
      description = "A verdict file for this JDK, in place of the one that ships.")
  private @Nullable Path verdicts;

  @Override
  public void run() {
    Sandbox sandbox = LoadedJars.sandbox(verdicts);
    List<String> lines = new ArrayList<>();
    ObjectNode json = CommandConsole.document();
    ArrayNode found = json.putArray("members");
    for (MemberVerdict verdict :
        members.stream().flatMap(member -> explain(sandbox, member).stream()).toList()) {
      lines.add(verdict.member() + ": " + verdict.kind());
      lines.add("  why: " + verdict.reason());
      ObjectNode member =
          found
              .addObject()
              .put("member", verdict.member())
              .put("verdict", verdict.kind().name())
              .put("reason", verdict.reason());
      verdict.path().forEach(member.putArray("path")::add);
      verdict
          .remedy()
          .ifPresent(
              remedy -> {
                lines.add(
                    "  path: "
                        + String.join(" > ", verdict.path())
                        + (verdict.path().size() == 1 ? " itself" : ""));
                lines.add("  instead: " + remedy);
                member.put("remedy", remedy);
              });
    }
    console().result(lines, json);
  }

  private static List<MemberVerdict> explain(Sandbox sandbox, String member) {
    return Location.of("defcon").checked(() -> sandbox.explain(member));
  }
}
