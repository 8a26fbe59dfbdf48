package io.defcon.demo.ticks.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.demo.ticks.FileHints;
import io.defcon.demo.ticks.Tick;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Writes small files, and reads them back as one line for each tick. */
abstract class FilesTest {
  @TempDir Path folder;

  Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  List<String> read(String text) throws IOException {
    return read(FileHints.NONE, file("abc.csv", text));
  }

  static List<String> read(FileHints hints, Path... files) throws IOException {
    List<String> lines = new ArrayList<>();
    try (TickFiles ticks = TickFiles.read(List.of(files), hints)) {
      for (Tick tick : ticks) {
        lines.add(
            tick.moment()
                + " "
                + tick.symbol()
                + " "
                + tick.price().stripTrailingZeros().toPlainString()
                + (tick.size() == null
                    ? ""
                    : " x" + tick.size().stripTrailingZeros().toPlainString()));
      }
    }
    return lines;
  }

  static FileHints columns(String names) {
    return new FileHints(null, List.of(names.split(",")), null, null, UTF_8);
  }
}
