package io.defcon.formats.files;

import java.nio.file.FileSystemException;
import java.nio.file.Path;

/** A file that can be read, and cannot be used. */
public final class BadFileException extends FileSystemException {
  private static final long serialVersionUID = 1L;

  /** Takes the cause and the cure. */
  public BadFileException(Path file, String reason) {
    super(file.toString(), null, reason);
  }
}
