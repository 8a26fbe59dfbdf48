package io.defcon.formats.files;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivateFilesTest {
  @TempDir Path folder;

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  @Test
  void aFileIsReplacedOnlyWhenAskedAndNothingIsLeftBesideIt() throws IOException {
    Path file = folder.resolve("state/file");
    PrivateFiles.createFolder(file.getParent());
    PrivateFiles.create(file, new byte[] {1});

    PrivateFiles.replace(file, new byte[] {2});

    assertThatThrownBy(() -> PrivateFiles.create(file, new byte[] {3}))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(file).hasBinaryContent(new byte[] {2});
    assertThat(file.getParent().toFile().list()).containsExactly("file");
    assertThat(mode(file)).isEqualTo("rw-------");
    assertThat(mode(file.getParent())).isEqualTo("rwx------");
  }

  @Test
  void anOpenedFileIsPrivateIfNewAndElseKeepsItsMode() throws IOException {
    Path file = folder.resolve("log");
    PrivateFiles.open(file, CREATE, APPEND).close();
    assertThat(mode(file)).isEqualTo("rw-------");

    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    PrivateFiles.open(file, CREATE, APPEND).close();

    assertThat(mode(file)).isEqualTo("rw-r--r--");
  }
}
