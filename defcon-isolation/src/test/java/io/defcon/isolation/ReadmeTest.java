package io.defcon.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ReadmeTest {
  @Test
  void theReadmesCodeIsThatOfTheExampleThatIsRun() throws IOException {
    Path example = Path.of("../docs/examples/embedding");
    String code =
        Files.readString(example.resolve("Host.java"))
            + Files.readString(example.resolve("Strategy.java"));
    List<String> blocks =
        Pattern.compile("(?s)```java(.*?)```")
            .matcher(Files.readString(Path.of("../README.md")))
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(blocks)
        .isNotEmpty()
        .allSatisfy(block -> assertThat(code).containsIgnoringWhitespaces(block));
  }
}
