package io.defcon.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.FreezableBytes;
import io.defcon.GateException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileGateTest {
  @TempDir Path folder;
  private Path root;
  private Gate gate;

  @BeforeEach
  void lay() throws IOException {
    root = Files.createDirectories(folder.resolve("root/sub")).getParent();
    Files.writeString(root.resolve("sub/a b.txt"), "inside");
    Path outside =
        Files.writeString(Files.createDirectory(folder.resolve("root2")).resolve("key"), "outside");
    Files.createSymbolicLink(root.resolve("link"), outside);
    Files.createSymbolicLink(root.resolve("sub/door"), outside.getParent());
    gate = Gate.files(Files.createSymbolicLink(folder.resolve("alias"), root));
  }

  @Test
  void itReadsAFileUnderTheFolder() throws Exception {
    assertThat(gate.serve(null, "sub/a b.txt"))
        .isEqualTo(new FreezableBytes("inside".getBytes(UTF_8)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../root2/key",
        "sub/../../root2/key",
        "link",
        "sub/door/key",
        "sub/door/../root2/key",
        "..\\root2\\key",
        "",
        ".",
        "sub",
        "sub/",
        "sub//a b.txt",
        "absent",
        "sub/a b.txt/x",
        "a\0b"
      })
  void thereIsNoWayOut(String path) {
    assertThatExceptionOfType(GateException.class)
        .isThrownBy(() -> gate.serve(null, path))
        .withMessageNotContaining(folder.toString());
  }

  @Test
  void norIsThereForAWholePathAHugeFileOrAnotherValue() throws IOException {
    try (RandomAccessFile huge = new RandomAccessFile(root.resolve("huge").toFile(), "rw")) {
      huge.setLength(1L << 32);
    }

    assertThat(
            List.of(
                folder.resolve("root2/key").toString(),
                "huge",
                "a/".repeat(1 << 20),
                7,
                List.of("sub")))
        .allSatisfy(
            request ->
                assertThatExceptionOfType(GateException.class)
                    .isThrownBy(() -> gate.serve(null, request)));
  }

  @Test
  void itWorksWhereFoldersCannotBeHeldOpen() throws Exception {
    try (var zip = FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", "true"))) {
      Files.writeString(Files.createDirectory(zip.getPath("/in")).resolve("a"), "x");
      Gate zipped = Gate.files(zip.getPath("/in"));

      assertThat(zipped.serve(null, "a")).hasToString("0x78");
      assertThatExceptionOfType(GateException.class).isThrownBy(() -> zipped.serve(null, "b"));
    }
  }

  @Test
  void itStopsServingIfItsFolderIsSwappedForALink() throws IOException {
    Files.move(root, folder.resolve("moved"));
    Files.createSymbolicLink(root, folder.resolve("root2"));

    assertThatThrownBy(() -> gate.serve(null, "key")).hasMessageContaining("no longer the folder");
  }
}
