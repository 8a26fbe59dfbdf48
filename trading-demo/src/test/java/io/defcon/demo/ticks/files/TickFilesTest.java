package io.defcon.demo.ticks.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.demo.ticks.FileHints;
import io.defcon.demo.ticks.Moment;
import io.defcon.demo.ticks.Tick;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TickFilesTest extends FilesTest {
  private static final String TEXT = "date,symbol,price\n2024-01-15,n\u00e9,1\n";
  private static final String TICK = "2024-01-15 N\u00c9 1";

  private Path bytes(byte[] content) throws IOException {
    return Files.write(folder.resolve("file"), content);
  }

  private static byte[] zip(String... names) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      out.setLevel(0);
      for (String name : names) {
        out.putNextEntry(new ZipEntry(name));
        out.write("date,price\n2024-01-15,1".getBytes(StandardCharsets.UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkOutranksTheNamedEncoding(Charset charset) throws IOException {
    FileHints western = new FileHints(null, List.of(), null, null, Charset.forName("windows-1252"));
    assertThat(read(western, bytes(("\ufeff" + TEXT).getBytes(charset)))).containsExactly(TICK);
  }

  @ParameterizedTest
  @CsvSource({"windows-1252,2", "IBM850,2", "UTF-16LE,1", "UTF-16BE,1"})
  void anyOtherEncodingIsRefusedUntilItIsNamed(Charset charset, int line) throws IOException {
    Path file = bytes(TEXT.getBytes(charset));
    assertThatThrownBy(() -> read(FileHints.NONE, file))
        .hasMessageContainingAll(file + ":" + line + ":", "--encoding");
    assertThat(read(new FileHints(null, List.of(), null, null, charset), file))
        .containsExactly(TICK);
  }

  @Test
  void theEncodingOfCommentsAndUnusedCellsDoesNotMatterButThatOfAHeadingDoes() throws IOException {
    Charset western = Charset.forName("windows-1252");
    String rows = "\n2024-01-15,a,1,Nestl\u00e9\n2024-01-16,a,2,Nestl\u00e9\n";
    assertThat(
            read(
                FileHints.NONE,
                bytes(("# \u20ac\ndate,symbol,price,issuer" + rows).getBytes(western))))
        .containsExactly("2024-01-15 A 1", "2024-01-16 A 2");
    Path heading = bytes(("date,symbol,price,St\u00fcck" + rows).getBytes(western));
    assertThatThrownBy(() -> read(FileHints.NONE, heading))
        .hasMessageContainingAll(":1:", "--encoding");
  }

  @Test
  void aByteOfAnotherEncodingIsRefusedFarIntoAFile() throws IOException {
    String text = "date,symbol,price\n" + "2024-01-15,a,1\n".repeat(9_998) + "2024-01-15,a,\u00a31";
    Path file = bytes(text.getBytes(StandardCharsets.ISO_8859_1));
    assertThatThrownBy(() -> read(FileHints.NONE, file))
        .hasMessageContainingAll(":10000:", "--encoding");
  }

  @Test
  void aGzipFileIsReadWholeOrNotAtAll() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(TEXT.getBytes(StandardCharsets.UTF_8));
    }
    assertThat(read(FileHints.NONE, bytes(packed.toByteArray()))).containsExactly(TICK);
    Path cut = bytes(Arrays.copyOf(packed.toByteArray(), packed.size() - 12));
    assertThatThrownBy(() -> read(FileHints.NONE, cut)).hasMessageContaining("cannot be read");
  }

  @Test
  void eachTableInAZipIsReadUnderItsOwnName() throws IOException {
    assertThat(
            read(FileHints.NONE, bytes(zip("in/b.csv", "notes.txt", "__MACOSX/._b.csv", "a.CSV"))))
        .containsExactly("2024-01-15 B 1", "2024-01-15 A 1");
  }

  @Test
  void aDamagedZipAFolderAndASpreadsheetAreRefused() throws IOException {
    Path damaged =
        bytes(
            new String(zip("a.csv"), StandardCharsets.ISO_8859_1)
                .replace("15,1", "15,2")
                .getBytes(StandardCharsets.ISO_8859_1));
    assertThatThrownBy(() -> read(FileHints.NONE, damaged)).hasMessageContaining("checksum");
    assertThatThrownBy(() -> read(FileHints.NONE, folder)).hasMessageContaining("cannot be read");
    assertThatThrownBy(() -> read(FileHints.NONE, bytes(zip("[Content_Types].xml"))))
        .hasMessageContaining("save it as CSV");
  }

  @Test
  void equalTimesKeepTheOrderOfFilesAndRows() throws IOException {
    Path b = file("b.csv", "time,price\n2020-01-02,3\n2020-01-01,2\n2020-01-01,1");
    assertThat(read(FileHints.NONE, b, file("a.csv", "time,price\n2020-01-01,4")))
        .containsExactly("2020-01-01 B 2", "2020-01-01 B 1", "2020-01-01 A 4", "2020-01-02 B 3");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 100, 1_000})
  void sortingThroughAFileGivesWhatSortingInMemoryDoes(int batch) throws IOException {
    Random random = new Random(batch);
    List<Tick> ticks = new ArrayList<>();
    try (TickSorter sorter = new TickSorter(batch)) {
      for (int i = 0; i < 500; i++) {
        Instant time = Instant.ofEpochMilli(i < 250 ? i / 4 : random.nextInt(60));
        ticks.add(
            new Tick(
                new Moment(time, i % 2 == 0 ? null : ZoneOffset.ofHours(-4), i % 3 == 0),
                "\u00c9",
                BigDecimal.valueOf(i, 2),
                i % 5 == 0 ? null : BigDecimal.TEN));
        sorter.add(ticks.get(i));
      }
      ticks.sort(Comparator.comparing(Tick::time));
      assertThat(sorter.sorted()).toIterable().containsExactlyElementsOf(ticks);
      assertThat(sorter.sorted()).toIterable().as("read again").containsExactlyElementsOf(ticks);
    }
  }

  @Test
  void theUserIsToldOfSkippedRowsMixedZonesAndStraySymbols() throws IOException {
    Path file =
        file(
            "t.csv",
            TEXT
                + "2024-01-15,Ne\u0301,1\n1705311000,\uff2e\u00c9,1\n2024-01-15,NE.,1\n2024-01-15,X,\n");
    try (TickFiles ticks = TickFiles.read(List.of(file), FileHints.NONE)) {
      assertThat(ticks.describe())
          .satisfiesExactly(
              line -> assertThat(line).isEqualTo("Skipped 1 row without a price in " + file),
              line -> assertThat(line).contains("--zone"),
              line -> assertThat(line).isEqualTo("Ticks read: 1 of NE., 3 of N\u00c9"));
    }
  }
}
