package io.defcon.demo;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.defcon.demo.host.setup.RunFailedException;
import io.defcon.demo.ticks.Tick;
import io.defcon.demo.ticks.files.TickFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/** Shows how files are read. */
@Command(
    name = "ticks",
    sortOptions = false,
    description = "Prints the ticks of some files in time order, as CSV, and runs nothing.")
final class TicksCommand implements Callable<Integer> {
  private static final int ROWS_BETWEEN_CHECKS = 8_192;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "CSV or the like, perhaps in a gzip or zip file.")
  private List<Path> files = new ArrayList<>();

  @Mixin private FileOptions options = new FileOptions();

  @CommandLine.Spec private @Nullable CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    CommandLine command = requireNonNull(spec).commandLine();
    PrintWriter out = command.getOut();
    try (TickFiles ticks = options.read(files, command.getErr())) {
      CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
      csv.writeRecord("time", "symbol", "price", "size");
      long rows = 0;
      for (Tick tick : ticks) {
        csv.writeRecord(
            tick.moment().toString(), tick.symbol(), plain(tick.price()), plain(tick.size()));
        if (++rows % ROWS_BETWEEN_CHECKS == 0 && out.checkError()) {
          break;
        }
      }
      csv.flush();
    }
    if (out.checkError()) {
      throw new RunFailedException(
          "the output was closed or is full, so not every tick was written");
    }
    return 0;
  }

  private static String plain(@Nullable BigDecimal number) {
    return number == null ? "" : number.stripTrailingZeros().toPlainString();
  }
}
