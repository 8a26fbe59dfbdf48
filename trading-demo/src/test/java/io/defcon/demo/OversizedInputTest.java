package io.defcon.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Filter;
import io.defcon.FreezableList;
import io.defcon.demo.ticks.FileHints;
import io.defcon.demo.ticks.files.TickFiles;
import io.defcon.isolation.Sandbox;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.StreamSupport;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input far past each stated limit is refused by name, in a heap that could not hold it. */
@Tag("slow")
class OversizedInputTest {
  private static final int MIB = 1 << 20;

  @Test
  void everyLimitHoldsInASmallHeap(@TempDir Path folder) throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx48m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                OversizedInputTest.class.getName(),
                folder.toString())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("output").toFile())
            .start();
    try {
      assertThat(process.waitFor()).as(Files.readString(folder.resolve("output"))).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    filters();
    values();
    ticks(folder);
    jarsAndVerdicts(folder);
  }

  private static void refused(String limit, ThrowingCallable call) {
    assertThatThrownBy(call).isInstanceOf(RuntimeException.class).hasMessageContaining(limit);
  }

  private static void filters() {
    refused("65536 characters", () -> Filter.parse("(".repeat(8 * MIB)));
    refused("65536 characters", () -> Filter.exists("a.".repeat(4 * MIB)));
    refused("64 levels", () -> Filter.parse("(".repeat(60_000)));
    refused("64 levels", () -> Filter.parse("NOT ".repeat(15_000)));
    refused("64 levels", () -> Filter.parse("a = " + "-".repeat(60_000)));
    refused("10000 terms", () -> Filter.parse("a = 1" + "+1".repeat(30_000)));
    refused("10000 terms", () -> Filter.in("a", Collections.nCopies(Integer.MAX_VALUE, 1)));
    refused("4096 characters", () -> Filter.parse("a LIKE '" + "%a".repeat(30_000) + "'"));
    refused("400 characters", () -> Filter.parse("a = " + "9".repeat(60_000)));
  }

  private static void values() {
    List<Object> deep = List.of();
    for (int level = 0; level < 100_000; level++) {
      deep = List.of(deep);
    }
    Object tooDeep = deep;
    refused("64 levels", () -> new FreezableList<>().add(tooDeep));
    List<Object> doubling = List.of();
    for (int level = 0; level < 60; level++) {
      doubling = List.of(doubling, doubling);
    }
    Object tooWide = doubling;
    refused("10000 terms", () -> Filter.eq("a", tooWide));
    refused("10000 terms", () -> Filter.eq("a", Collections.nCopies(Integer.MAX_VALUE, 1)));
  }

  private static void ticks(Path folder) throws IOException {
    Path symbols = folder.resolve("symbols.csv");
    try (Writer out = Files.newBufferedWriter(symbols)) {
      out.write("date,symbol,price\n");
      for (int row = 0; row < 1_000_000; row++) {
        out.write("2024-01-15,S" + row + ",1\n");
      }
    }
    refused("50000 symbols", () -> TickFiles.read(List.of(symbols), FileHints.NONE));
    for (String start :
        List.of("\"", ",".repeat(100_000), ("x".repeat(100_000) + ",").repeat(20))) {
      Path endless =
          padded(folder.resolve("row.csv"), "time,symbol,price\n2024-01-15,A,1\n" + start);
      refused("262144 characters", () -> TickFiles.read(List.of(endless), FileHints.NONE));
    }
    Path many = folder.resolve("20131008_bac_Trade_Tick.csv");
    try (Writer out = Files.newBufferedWriter(many)) {
      for (int row = 1_000_000; row > 0; row--) {
        out.write(row + ",1,1\n");
      }
    }
    try (TickFiles ticks = TickFiles.read(List.of(many), FileHints.NONE)) {
      assertThat(StreamSupport.stream(ticks.spliterator(), false).count())
          .as("ticks, which have no limit")
          .isEqualTo(1_000_000);
    }
  }

  private static void jarsAndVerdicts(Path folder) throws IOException {
    Path verdicts = padded(folder.resolve("verdicts"), "defcon-verdicts 1\n");
    refused("16 MiB", () -> Sandbox.builder().verdicts(verdicts));
    Sandbox sandbox = Sandbox.create();
    refused("256 MiB", () -> sandbox.load(jar(folder, ".txt", 1, 257 * MIB)));
    refused("64 MiB", () -> sandbox.load(jar(folder, ".class", 65, MIB)));
    refused("20000 classes", () -> sandbox.load(jar(folder, ".class", 20_001, 0)));
    refused("2 MiB", () -> sandbox.load(jar(folder, ".class", 1, 60 * MIB)));
  }

  /** A gibibyte that begins with some text. The rest is a hole, and takes no disk. */
  private static Path padded(Path file, String start) throws IOException {
    try (RandomAccessFile out =
        new RandomAccessFile(Files.writeString(file, start).toFile(), "rw")) {
      out.setLength(1_024L * MIB);
    }
    return file;
  }

  private static Path jar(Path folder, String suffix, int entries, int bytesEach)
      throws IOException {
    Path jar = Files.createTempFile(folder, "unit", ".jar");
    byte[] zeros = new byte[MIB];
    try (ZipOutputStream out =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
      for (int entry = 0; entry < entries; entry++) {
        out.putNextEntry(new ZipEntry("A" + entry + suffix));
        for (int written = 0; written < bytesEach; written += MIB) {
          out.write(zeros);
        }
      }
    }
    return jar;
  }
}
