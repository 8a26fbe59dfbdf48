package io.defcon.demo.ticks.table;

import io.defcon.demo.ticks.BadInputException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * One table's bytes: a file, perhaps compressed, or an entry of a zip.
 *
 * @param label what messages call it
 * @param name the name that may hold its symbol and date
 * @param bytes opens it, any number of times
 */
public record TableSource(String label, String name, Opener bytes) {
  private static final int BUFFER_BYTES = 65_536;
  private static final Pattern DEBRIS = Pattern.compile("(?s)(.*/)?(__MACOSX/|\\.).*|.*/");

  interface Opener {
    InputStream open() throws IOException;
  }

  /** The tables in a file. What must stay open while they are read is added to {@code held}. */
  public static List<TableSource> in(Path given, List<Closeable> held) throws IOException {
    Path file = Files.isRegularFile(given) ? given : spool(given, held);
    String start;
    try (InputStream in = Files.newInputStream(file)) {
      start = HexFormat.of().formatHex(in.readNBytes(4));
    }
    if (start.equals("504b0304") || start.equals("504b0506")) {
      // Any bytes are a name in this charset, and entries that say they are UTF-8 are read so.
      ZipFile zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1);
      held.add(zip);
      return entries(given, zip);
    }
    Opener plain = () -> Files.newInputStream(file);
    return List.of(
        new TableSource(
            given.toString(),
            String.valueOf(given.getFileName()),
            start.startsWith("1f8b") ? () -> gunzip(plain) : plain));
  }

  /** A pipe can be read only once. */
  private static Path spool(Path pipe, List<Closeable> held) throws IOException {
    try (InputStream in = Files.newInputStream(pipe)) {
      Path copy = Files.createTempFile("ticks", null);
      held.add(() -> Files.delete(copy));
      try (OutputStream out = Files.newOutputStream(copy)) {
        in.transferTo(out);
      }
      return copy;
    }
  }

  private static InputStream gunzip(Opener packed) throws IOException {
    InputStream in = packed.open();
    try {
      return new GZIPInputStream(in, BUFFER_BYTES);
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** Where there are CSV files, the rest is taken for notes about them. */
  private static List<TableSource> entries(Path file, ZipFile zip) throws IOException {
    if (zip.getEntry("[Content_Types].xml") != null || zip.getEntry("mimetype") != null) {
      throw new BadInputException(file + ": this is a spreadsheet; save it as CSV");
    }
    List<? extends ZipEntry> all;
    try {
      all = zip.stream().filter(entry -> !DEBRIS.matcher(entry.getName()).matches()).toList();
    } catch (IllegalArgumentException e) {
      throw new IOException("an entry's name is damaged", e);
    }
    List<? extends ZipEntry> tables =
        all.stream().filter(entry -> entry.getName().matches("(?is).*\\.csv")).toList();
    if (all.isEmpty()) {
      throw new BadInputException(file + ": the zip is empty; leave it out");
    }
    return (tables.isEmpty() ? all : tables)
        .stream()
            .map(
                entry ->
                    new TableSource(
                        file + "!" + entry.getName(),
                        entry.getName().substring(entry.getName().lastIndexOf('/') + 1),
                        () -> checked(zip, entry)))
            .toList();
  }

  /** {@link ZipFile} does not compare checksums, and a damaged digit is still a digit. */
  private static InputStream checked(ZipFile zip, ZipEntry entry) throws IOException {
    return new CheckedInputStream(zip.getInputStream(entry), new CRC32()) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = super.read(into, offset, length);
        if (count < 0 && getChecksum().getValue() != entry.getCrc()) {
          throw new ZipException("its checksum is wrong");
        }
        return count;
      }
    };
  }
}
