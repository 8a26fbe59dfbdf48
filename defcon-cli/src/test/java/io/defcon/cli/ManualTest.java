package io.defcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern CODE = Pattern.compile("(?s)```(?:java|yaml)\n(.*?)```");
  private static final Pattern LINK = Pattern.compile("]\\(([^)#:]*)(?:#([^)]+))?\\)");

  static List<Path> pages() throws IOException {
    return Stream.concat(Stream.of(ROOT.resolve("README.md")), files("docs", ".*\\.md").stream())
        .toList();
  }

  private static List<Path> files(String folder, String pattern) throws IOException {
    try (Stream<Path> all = Files.walk(ROOT.resolve(folder))) {
      return all.filter(file -> file.toString().matches(pattern)).toList();
    }
  }

  private static String squeezed(String text) {
    return text.strip().replaceAll("\\s+", " ");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void codeIsTakenFromAnExample(Path page) throws IOException {
    StringBuilder examples = new StringBuilder();
    for (Path file : files("docs/examples", ".*\\.(java|yaml)")) {
      examples.append(squeezed(Files.readString(file)));
    }

    assertThat(CODE.matcher(Files.readString(page)).results().map(code -> squeezed(code.group(1))))
        .allMatch(code -> examples.indexOf(code) >= 0);
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(Path page) throws IOException {
    String prose = Files.readString(page).replaceAll("(?s)```.*?```|`[^`]*`", "");
    for (MatchResult link : LINK.matcher(prose).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(
                Files.readAllLines(target).stream()
                    .filter(line -> line.startsWith("#"))
                    .map(ManualTest::anchor))
            .contains(link.group(2));
      }
    }
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9 -]", "").strip().replace(' ', '-');
  }
}
