package io.defcon.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.FileHints;
import io.defcon.demo.ticks.files.TickFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that settle what a tick file leaves open. */
final class FileOptions {
  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "The zone of times that have no offset, such as America/New_York or -05:00.")
  private @Nullable String zone;

  @Option(
      names = "--columns",
      paramLabel = "NAMES",
      description =
          "The columns of a file without a usable header, such as time,-,price,size. A dash leaves one out.")
  private @Nullable String columns;

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy|ymd",
      description = "How to read 01/02/03, if no date in the file shows it.")
  private FileHints.@Nullable DateOrder dateOrder;

  @Option(
      names = "--decimal",
      paramLabel = "point|comma",
      description = "The decimal mark, if no number in the file shows it.")
  private FileHints.@Nullable Decimal decimal;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description =
          "The encoding of files without a byte order mark, such as windows-1252 (default ${DEFAULT-VALUE}).")
  private Charset encoding = UTF_8;

  /** Reads the files, and tells the user what was in them. */
  TickFiles read(List<Path> files, PrintWriter err) throws IOException {
    List<String> names =
        columns == null
            ? List.of()
            : Stream.of(columns.split("[,;]", -1)).map(String::strip).toList();
    TickFiles ticks =
        TickFiles.read(
            files,
            new FileHints(zone == null ? null : zone(zone), names, dateOrder, decimal, encoding));
    ticks.describe().forEach(err::println);
    return ticks;
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name, Map.of("EST", "-05:00"));
    } catch (DateTimeException e) {
      throw new BadInputException(
          "--zone "
              + name
              + " is not known; give a name such as America/New_York or UTC, or an offset such as -05:00");
    }
  }
}
