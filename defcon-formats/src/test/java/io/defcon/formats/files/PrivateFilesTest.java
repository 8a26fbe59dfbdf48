package io.defcon.formats.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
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
  void ofThoseWhoCreateOneFileAtOnceOnlyOneSucceeds() throws Exception {
    int creators = 8;
    CyclicBarrier start = new CyclicBarrier(creators);
    ExecutorService threads = Executors.newFixedThreadPool(creators);
    try {
      for (int round = 0; round < 200; round++) {
        Path file = folder.resolve("key-" + round);
        Queue<byte[]> created = new ConcurrentLinkedQueue<>();
        Callable<Void> creator =
            () -> {
              byte[] key = UUID.randomUUID().toString().getBytes(UTF_8);
              start.await();
              try {
                PrivateFiles.create(file, key);
                created.add(key);
              } catch (FileAlreadyExistsException e) {
                // Another was quicker.
              }
              return null;
            };

        for (Future<Void> done : threads.invokeAll(Collections.nCopies(creators, creator))) {
          done.get();
        }

        assertThat(created).hasSize(1);
        assertThat(file).hasBinaryContent(created.element());
      }
    } finally {
      threads.shutdownNow();
    }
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
