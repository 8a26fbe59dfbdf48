package io.defcon.host;

import io.defcon.FreezableBytes;
import io.defcon.GateException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files under one folder. Where the system allows, each name is opened from the open
 * folder above it, so a link that is swapped in during a read is not followed either.
 */
final class FileGate implements Gate {
  private static final int MAX_BYTES = 16 << 20;
  private static final int MAX_PATH_CHARS = 1_024;
  private static final int MAX_DEPTH = 32;
  private static final Set<OpenOption> READ =
      Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);

  private final Path root;
  private final @Nullable Object identity;

  FileGate(Path folder) throws IOException {
    root = folder.toRealPath();
    BasicFileAttributes found = Files.readAttributes(root, BasicFileAttributes.class);
    if (!found.isDirectory() || !Files.isReadable(root)) {
      throw new IOException(folder + " is no folder that can be read.");
    }
    identity = found.fileKey();
  }

  @Override
  public Object serve(UnitInfo caller, Object request) throws IOException {
    List<Path> names = names(request);
    try (DirectoryStream<Path> top = Files.newDirectoryStream(root)) {
      if (!(top instanceof SecureDirectoryStream<Path> secure)) {
        return readByPath(names);
      } else if (!Objects.equals(
          identity,
          secure.getFileAttributeView(BasicFileAttributeView.class).readAttributes().fileKey())) {
        throw new IOException(
            root + " is no longer the folder that the gate was made for. Make a new gate.");
      }
      return readBelow(secure, names);
    } catch (FileSystemException e) {
      throw absent(); // Its message would show where the folder is.
    }
  }

  private List<Path> names(Object request) {
    List<String> words =
        request instanceof String path && path.length() <= MAX_PATH_CHARS
            ? List.of(path.split("/", -1))
            : List.of();
    try {
      if (!words.isEmpty()
          && words.size() <= MAX_DEPTH
          && words.stream().allMatch(FileGate::isPlain)) {
        return words.stream().map(word -> root.getFileSystem().getPath(word)).toList();
      }
    } catch (InvalidPathException e) {
      throw absent();
    }
    throw new GateException(
        "Give a relative path such as rates/eur.csv, of up to 32 names and 1,024 characters, without '.', '..', ':' or a backslash.");
  }

  /** Windows gives a meaning to the last two. */
  private static boolean isPlain(String name) {
    return !name.matches("[. ]*") && !name.contains("\\") && !name.contains(":");
  }

  private static FreezableBytes readBelow(SecureDirectoryStream<Path> folder, List<Path> names)
      throws IOException {
    Path first = names.get(0);
    BasicFileAttributes found =
        folder
            .getFileAttributeView(first, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
            .readAttributes();
    // Opening a pipe would wait for ever.
    if (names.size() == 1 ? !found.isRegularFile() : !found.isDirectory()) {
      throw absent();
    } else if (names.size() == 1) {
      return read(folder.newByteChannel(first, READ));
    }
    try (SecureDirectoryStream<Path> next =
        folder.newDirectoryStream(first, LinkOption.NOFOLLOW_LINKS)) {
      return readBelow(next, names.subList(1, names.size()));
    }
  }

  private FreezableBytes readByPath(List<Path> names) throws IOException {
    Path file = names.stream().reduce(root, Path::resolve);
    if (!file.toRealPath().equals(file) || !Files.isRegularFile(file)) {
      throw absent();
    }
    return read(Files.newByteChannel(file));
  }

  private static FreezableBytes read(SeekableByteChannel file) throws IOException {
    try (InputStream in = Channels.newInputStream(file)) {
      if (file.size() <= MAX_BYTES) {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length <= MAX_BYTES) {
          return new FreezableBytes(bytes);
        }
      }
    }
    throw new GateException("The file is over 16 MiB. Ask the host to split it.");
  }

  private static GateException absent() {
    return new GateException(
        "There is no readable plain file at that path. Links are not followed.");
  }
}
