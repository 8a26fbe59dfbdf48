package io.defcon.remote.trust;

import io.defcon.formats.files.BadFileException;
import io.defcon.formats.files.Base64File;
import io.defcon.formats.files.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** A key or a certificate. Immutable. A certificate's signatures have always been checked. */
public sealed interface Credential permits NodeKey, Address, Delegation {
  /**
   * Reads a file that {@link #write} made. A certificate may have expired.
   *
   * @param type the kind that it must hold, or {@code Credential.class} for any
   * @throws java.nio.file.FileSystemException if it is damaged, forged or of another kind, or is a
   *     key that other users can read
   */
  static <T extends Credential> T read(Path file, Class<T> type) throws IOException {
    Base64File stored = Base64File.read(file, 64 << 10, 1);
    Credential found;
    try {
      found =
          switch (stored.kind()) {
            case "key" -> NodeKey.of(stored.bytes());
            case "address" -> Address.of(stored.bytes());
            case "delegation" -> Delegation.of(stored.bytes());
            default ->
                throw new BadFileException(file, "this is no key or certificate; check the path");
          };
    } catch (IllegalArgumentException e) {
      throw new BadFileException(file, e.getMessage() + "; get another copy");
    }
    if (!type.isInstance(found)) {
      throw new BadFileException(
          file, "this is a node's " + stored.kind() + "; give its " + kind(type) + " file instead");
    } else if (found instanceof NodeKey) {
      PrivateFiles.checkPrivate(file);
    }
    return type.cast(found);
  }

  /** What its class's {@code of} takes. A key's bytes are the secret itself. */
  byte[] toBytes();

  /**
   * Writes it as text, atomically and for the file's owner alone.
   *
   * @throws java.nio.file.FileAlreadyExistsException if this is a key, which replaces no file
   */
  default void write(Path file) throws IOException {
    byte[] text = new Base64File(kind(getClass()), 1, toBytes()).toText();
    if (this instanceof NodeKey) {
      PrivateFiles.create(file, text);
    } else {
      PrivateFiles.replace(file, text);
    }
  }

  private static String kind(Class<?> type) {
    return type == NodeKey.class ? "key" : type.getSimpleName().toLowerCase(Locale.ROOT);
  }
}
