package io.defcon.formats.files;

import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.Set;

/**
 * Files that only their owner can read. Of one written whole, a crash leaves the old or the new.
 */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** Makes the folder, if it is not there. */
  public static void createFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder, permitting(folder, "rwx------"));
    }
  }

  /** Opens a file that is written in place. One that is there already keeps its mode. */
  public static FileChannel open(Path file, OpenOption... options) throws IOException {
    return FileChannel.open(file, Set.of(options), permitting(file, "rw-------"));
  }

  /** Writes a file, or throws {@link java.nio.file.FileAlreadyExistsException}. */
  public static void create(Path file, byte[] contents) throws IOException {
    // Of two that make the same file, one must fail, which a rename would not ensure.
    open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE).close();
    try {
      replace(file, contents);
    } catch (IOException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  /** Writes a file, in place of any other. */
  public static void replace(Path file, byte[] contents) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    Path temporary = Files.createTempFile(folder, ".defcon", ".tmp"); // For the owner alone.
    try {
      Files.write(temporary, contents, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    if (isPosix(folder)) {
      try (FileChannel entries = FileChannel.open(folder)) {
        entries.force(true);
      }
    }
  }

  /** Its group may read it, since that is how containers are given secrets. */
  public static void checkPrivate(Path file) throws IOException {
    if (isPosix(file)
        && !Collections.disjoint(
            Files.getPosixFilePermissions(file), Set.of(GROUP_WRITE, OTHERS_READ, OTHERS_WRITE))) {
      throw new BadFileException(file, "other users can read or change this key; chmod it to 600");
    }
  }

  private static FileAttribute<?>[] permitting(Path path, String permissions) {
    return isPosix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
