package io.defcon.cli;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.run.Run;
import io.defcon.cli.text.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** One of the commands under {@code defcon}. */
public abstract class Subcommand {
  /** The exit code of a command that ran, and whose answer is no. */
  public static final int FAILED = 1;

  /** What {@code defcon} gives to each. */
  public interface Parent {
    Console console();

    Run.Streams streams();
  }

  @ParentCommand private @Nullable Parent parent;

  protected final Console console() {
    return requireNonNull(parent).console();
  }

  protected final Run.Streams streams() {
    return requireNonNull(parent).streams();
  }
}
