package io.defcon.cli.command;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.text.CommandConsole;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** One of the commands under {@code defcon}. */
public abstract class Subcommand {
  /** The exit code of a command that ran, and whose answer is no. */
  public static final int FAILED = 1;

  /** What {@code defcon} gives to each. */
  public interface Parent {
    CommandConsole console();
  }

  @ParentCommand private @Nullable Parent parent;

  protected final CommandConsole console() {
    return requireNonNull(parent).console();
  }
}
