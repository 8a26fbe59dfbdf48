package io.defcon.demo.ticks.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.FileHints;
import io.defcon.demo.ticks.Tick;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.stream.StreamSupport;

/** A tick file is refused with its name, or gives usable ticks in order. */
public final class TickFuzzer {
  /** The second name is one that gives a file without a header its meaning. */
  private static final List<Path> FILES =
      List.of(Path.of("abc.csv"), Path.of("20131008_bac_Trade_Tick.csv"));

  private TickFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Path file = Files.write(FILES.get(input.length % 4 == 0 ? 1 : 0), input);
    FileHints hints =
        input.length % 4 == 1
            ? new FileHints(
                ZoneId.of("Europe/Paris"),
                List.of("date", "time", "price"),
                FileHints.DateOrder.YMD,
                null,
                UTF_8)
            : FileHints.NONE;
    try (TickFiles ticks = TickFiles.read(List.of(file), hints)) {
      assertThat(StreamSupport.stream(ticks.spliterator(), false).toList())
          .hasSize((int) ticks.count())
          .isNotEmpty()
          .isSortedAccordingTo(Comparator.comparing(Tick::time))
          .allMatch(
              tick ->
                  tick.price().signum() > 0 && (tick.size() == null || tick.size().signum() >= 0))
          .allMatch(
              tick ->
                  tick.symbol().matches("\\P{Cc}+")
                      && tick.moment().toString().matches("\\d{4}-.*"));
    } catch (BadInputException e) {
      assertThat(e.getMessage()).matches(file + "[:!]\\P{Cc}+");
    }
  }
}
