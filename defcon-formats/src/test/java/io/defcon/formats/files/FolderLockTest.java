package io.defcon.formats.files;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLockTest {
  @TempDir Path folder;

  @Test
  void aFolderHasOneOwnerAtATimeByWhicheverPath() throws IOException {
    Path alias = Files.createSymbolicLink(folder.resolve("alias"), folder);
    FolderLock first = new FolderLock(folder, "lock", "in use");

    assertThatThrownBy(() -> new FolderLock(alias, "lock", "in use"))
        .hasMessage(alias + ": in use");

    first.close();
    new FolderLock(alias, "lock", "in use").close();
  }

  @Test
  void aFailureLeavesTheFolderFree() throws IOException {
    Path obstacle = Files.createDirectory(folder.resolve("lock"));
    assertThatThrownBy(() -> new FolderLock(folder, "lock", "in use"))
        .isInstanceOf(IOException.class);

    Files.delete(obstacle);

    new FolderLock(folder, "lock", "in use").close();
  }
}
