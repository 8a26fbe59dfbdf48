package io.defcon.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The code is as docs/internals/architecture.md says. */
class MapTest {
  private static final Path ROOT = Path.of("..");
  private static final Path PAGE = ROOT.resolve("docs/internals/architecture.md");
  private static final String INTERNAL = "io.defcon.internal.";

  /** The cells of each row of the table whose headings begin so. */
  private static List<List<String>> table(String firstHeading) throws IOException {
    List<List<String>> rows =
        Files.readAllLines(PAGE).stream()
            .dropWhile(line -> !line.startsWith("| " + firstHeading + " |"))
            .skip(2)
            .takeWhile(line -> line.startsWith("|"))
            .map(line -> List.of(line.substring(1).split("\\|")))
            .toList();
    assertThat(rows).isNotEmpty();
    return rows;
  }

  private static List<String> names(String cell) {
    return Pattern.compile("`([^`]+)`").matcher(cell).results().map(name -> name.group(1)).toList();
  }

  private static JavaClasses classesOf(String module) {
    return new ClassFileImporter().importPath(ROOT.resolve(module).resolve("target/classes"));
  }

  private static List<String> sourcesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches("[A-Z]\\w*\\.java"))
          .toList();
    }
  }

  @Test
  void eachModuleUsesOnlyThoseInItsRow() throws IOException {
    Map<String, Set<String>> owned = new HashMap<>();
    for (List<String> row : table("Module")) {
      String module = names(row.get(0)).get(0);
      JavaClasses own = classesOf(module);
      owned.put(module, own.stream().map(JavaClass::getPackageName).collect(Collectors.toSet()));
      Set<String> allowed = new HashSet<>(owned.get(module));
      names(row.get(2)).forEach(used -> allowed.addAll(owned.get("defcon-" + used)));
      classes()
          .should()
          .onlyDependOnClassesThat(
              DescribedPredicate.describe(
                  "are in " + module + " or in " + row.get(2),
                  (JavaClass type) ->
                      !type.getPackageName().startsWith("io.defcon")
                          || allowed.contains(type.getPackageName())))
          .check(own);
    }
  }

  @Test
  void noPackageOfCoreUsesALayerAboveIt() throws IOException {
    JavaClasses core = classesOf("defcon-core");
    List<String> above = new ArrayList<>();
    for (List<String> row : table("Layer")) {
      List<String> layer = names(row.get(1)).stream().map(name -> INTERNAL + name).toList();
      noClasses()
          .that()
          .resideInAnyPackage(layer.toArray(String[]::new))
          .should()
          .dependOnClassesThat(
              DescribedPredicate.describe(
                  "are in " + above, (JavaClass type) -> above.contains(type.getPackageName())))
          .check(core);
      above.addAll(layer);
    }
    assertThat(
            core.stream()
                .map(JavaClass::getPackageName)
                .filter(name -> name.startsWith(INTERNAL))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(above);
  }

  @Test
  void theClassesToStartAtAreInTheirFolders() throws IOException {
    for (List<String> row : table("To see where")) {
      Path folder = PAGE.resolveSibling(row.get(1).replaceAll(".*\\(|\\).*", ""));
      assertThat(sourcesIn(folder))
          .containsAll(names(row.get(2)).stream().map(name -> name + ".java").toList());
    }
  }

  @Test
  void noTwoClassesShareAName() throws IOException {
    List<String> all = new ArrayList<>();
    try (Stream<Path> modules = Files.list(ROOT)) {
      for (Path sources :
          modules.map(module -> module.resolve("src/main")).filter(Files::exists).toList()) {
        all.addAll(sourcesIn(sources));
      }
    }
    assertThat(all).contains("Label.java", "TradingDemo.java").doesNotHaveDuplicates();
  }
}
