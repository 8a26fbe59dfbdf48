package io.defcon.formats.files;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a second owner out of a state folder, whether it is in this process or another. */
public final class FolderLock implements Closeable {
  /** Closing a second channel to a locked file would give up the first one's lock. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  /** Locks the file of that name in a folder, or throws with the cause and cure {@code inUse}. */
  public FolderLock(Path folder, String name, String inUse) throws IOException {
    file = folder.toRealPath().resolve(name);
    if (!HELD.add(file)) {
      throw new BadFileException(folder, inUse);
    }
    FileChannel opened = null;
    try {
      opened = PrivateFiles.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (opened.tryLock() == null) {
        throw new BadFileException(folder, inUse);
      }
      channel = opened;
    } catch (IOException | RuntimeException e) {
      if (opened != null) {
        opened.close();
      }
      HELD.remove(file);
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      HELD.remove(file);
    }
  }
}
