package io.defcon.node.internal.state;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.defcon.formats.files.BadFileException;
import io.defcon.formats.files.PrivateFiles;
import io.defcon.node.internal.context.IncidentReporter;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The files of what is set aside: one for each name, written only at its end. The saved position
 * says which files count and how much of each, so a file is deleted only after a position without
 * it has been saved. For the importer's thread, but for {@link #sync} and {@link #prune}.
 */
public final class SetAsideFiles {
  private static final byte[] HEAD = "defcon-aside 1\n".getBytes(US_ASCII);
  private static final Pattern FILE = Pattern.compile(".*\\.([0-9]{1,18})");

  /**
   * The part of a file that counts.
   *
   * @param number tells the file from earlier ones of its name
   * @param last the latest record that was added
   */
  public record Extent(long number, long bytes, int entries, RecordId last) {}

  /** All the files by name, and the number of the next. */
  public record Index(Map<String, Extent> extents, long next) {
    static final Index EMPTY = new Index(Map.of(), 0);
  }

  /** Gives what is to stay of an entry. */
  public interface Sieve {
    @Nullable SetAsideEntry sift(SetAsideEntry entry);
  }

  private final Path folder;
  private final IncidentReporter incidents;
  private Index index;

  /** Throws if a file is of a later release. One that is gone is reported as lost. */
  SetAsideFiles(Path folder, Index saved, IncidentReporter incidents) throws IOException {
    this.folder = folder;
    this.incidents = incidents;
    this.index = saved;
    for (Map.Entry<String, Extent> one : saved.extents.entrySet()) {
      Path file = path(one.getKey(), one.getValue());
      try (InputStream in = Files.newInputStream(file)) {
        if (!Arrays.equals(in.readNBytes(HEAD.length), HEAD)) {
          throw new BadFileException(
              file, "it is damaged or of a later version; use a later release, or delete it");
        }
      } catch (NoSuchFileException e) {
        remove(one.getKey());
        lose(one.getValue().entries, file, "it has been deleted");
      }
    }
    prune(new Index(saved.extents, Long.MAX_VALUE));
  }

  public Index index() {
    return index;
  }

  public @Nullable Extent extent(String name) {
    return index.extents.get(name);
  }

  public Path folder() {
    return folder;
  }

  public void add(String name, SetAsideEntry entry, RecordId id) throws IOException {
    put(name, append(name, extent(name), entry, id));
  }

  public void remove(String name) {
    put(name, null);
  }

  /** All the records under a name, in order. */
  public List<byte[]> records(String name) throws IOException {
    List<byte[]> records = new ArrayList<>();
    read(name, entry -> records.addAll(entry.records()));
    return records;
  }

  /**
   * Keeps, in order, what the sieve gives for each entry. If this throws, all stay as they were.
   */
  public void sift(String name, Sieve sieve) throws IOException {
    RecordId last = requireNonNull(extent(name)).last;
    @Nullable Extent[] kept = {null};
    read(
        name,
        entry -> {
          SetAsideEntry rest = sieve.sift(entry);
          kept[0] = rest == null ? kept[0] : append(name, kept[0], rest, last);
        });
    put(name, kept[0]);
  }

  private interface Visitor {
    void visit(SetAsideEntry entry) throws IOException;
  }

  private void read(String name, Visitor visitor) throws IOException {
    Extent extent = requireNonNull(extent(name));
    Path file = path(name, extent);
    int left = extent.entries;
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      in.skipNBytes(HEAD.length);
      for (; left > 0; left--) {
        int length = in.readInt();
        int sum = in.readInt();
        byte[] bytes = in.readNBytes(Math.max(0, length));
        if (bytes.length == 0 || sum != checksum(bytes)) {
          throw new EOFException();
        }
        visitor.visit(SetAsideEntry.of(bytes));
      }
    } catch (EOFException | NoSuchFileException e) {
      lose(left, file, "it is damaged, or has been deleted");
    }
  }

  private Extent append(String name, @Nullable Extent before, SetAsideEntry entry, RecordId id)
      throws IOException {
    Extent at = before != null ? before : new Extent(index.next, HEAD.length, 0, id);
    if (before == null) {
      index = new Index(index.extents, index.next + 1);
      PrivateFiles.createFolder(folder);
      PrivateFiles.replace(path(name, at), HEAD);
    }
    byte[] bytes = entry.toBytes();
    ByteBuffer framed = ByteBuffer.allocate(2 * Integer.BYTES + bytes.length);
    framed.putInt(bytes.length).putInt(checksum(bytes)).put(bytes).flip();
    try (FileChannel out = FileChannel.open(path(name, at), StandardOpenOption.WRITE)) {
      out.position(at.bytes);
      while (framed.hasRemaining()) {
        out.write(framed);
      }
    }
    return new Extent(at.number, at.bytes + framed.limit(), at.entries + 1, id);
  }

  private void put(String name, @Nullable Extent extent) {
    Map<String, Extent> extents = new HashMap<>(index.extents);
    extents.compute(name, (any, old) -> extent);
    index = new Index(Map.copyOf(extents), index.next);
  }

  /** Before a position is saved, puts what it counts on onto the disk. */
  void sync(Index next, Index saved) throws IOException {
    for (Map.Entry<String, Extent> one : next.extents.entrySet()) {
      Path file = path(one.getKey(), one.getValue());
      if (!one.getValue().equals(saved.extents.get(one.getKey())) && Files.exists(file)) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
          channel.force(true);
        }
      }
    }
  }

  /** After a position is saved, deletes the files that neither it nor a later one can need. */
  void prune(Index saved) throws IOException {
    if (Files.notExists(folder)) {
      return;
    }
    Set<Path> needed = new HashSet<>();
    saved.extents.forEach((name, extent) -> needed.add(path(name, extent)));
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Matcher name = FILE.matcher(String.valueOf(file.getFileName()));
        if (name.matches()
            && Long.parseLong(name.group(1)) < saved.next
            && !needed.contains(file)) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  private Path path(String name, Extent extent) {
    return folder.resolve(name + "." + extent.number);
  }

  private void lose(int records, Path file, String why) {
    incidents.lose(
        records, records + " records that were set aside in " + file + " are gone: " + why + ".");
  }

  private static int checksum(byte[] bytes) {
    CRC32 sum = new CRC32();
    sum.update(bytes);
    return (int) sum.getValue();
  }
}
