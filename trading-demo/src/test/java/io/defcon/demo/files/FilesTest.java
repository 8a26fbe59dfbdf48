package io.defcon.demo.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.demo.market.Tick;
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
    return read(Hints.NONE, file("abc.csv", text));
  }

  static List<String> read(Hints hints, Path... files) throws IOException {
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

  static Hints columns(String names) {
    return new Hints(null, List.of(names.split(",")), null, null, UTF_8);
  }
}
