package io.defcon.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.demo.host.setup.RunFailedException;
import io.defcon.demo.ticks.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;

/** Where the page goes. It is checked before the run, and replaced whole or not at all. */
final class ReportFile {
  private final Path file;

  /** Refuses a place that cannot be written, or that is one of the run's inputs. */
  ReportFile(Path given, List<Path> inputs) {
    try {
      file = Files.exists(given) ? given.toRealPath() : given.toAbsolutePath();
      for (Path input : inputs) {
        if (Files.exists(input) && Files.exists(file) && Files.isSameFile(input, file)) {
          throw refusal(given, "this is one of the inputs; give another name");
        }
      }
    } catch (IOException e) {
      throw refusal(given, "it cannot be examined (" + e.getMessage() + "); give another name");
    }
    Path folder = file.getParent();
    if (folder == null || (Files.exists(file) && !Files.isRegularFile(file))) {
      throw refusal(given, "this is not a file; give a name such as report.html");
    } else if (!Files.isDirectory(folder)) {
      throw refusal(given, "there is no folder " + folder + "; make it first");
    } else if (!Files.isWritable(folder)) {
      throw refusal(given, "its folder cannot be written to; choose another");
    }
  }

  void write(String page) {
    Path draft = file.resolveSibling("." + UUID.randomUUID() + ".part");
    try {
      // Not writeString, which refuses a unit's text if that has half a surrogate pair.
      Files.move(Files.write(draft, page.getBytes(UTF_8)), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      boolean unused = draft.toFile().delete();
      throw new RunFailedException(
          "the report could not be written to " + file + ": " + e.getMessage());
    }
  }

  private static BadInputException refusal(Path given, String why) {
    return new BadInputException("--report " + given + ": " + why);
  }
}
