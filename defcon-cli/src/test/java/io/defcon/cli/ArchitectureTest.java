package io.defcon.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses MAIN = new ClassFileImporter().importPath("target/classes");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(MAIN);
  }

  @Test
  void onlyTheCommandsKnowTheCommandLine() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.defcon.cli", "io.defcon.cli.command..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("picocli..")
        .check(MAIN);
  }

  @Test
  void readingAndReviewingAFileLoadsNoJarAndRunsNothing() {
    noClasses()
        .that()
        .resideInAnyPackage("..cli.yaml", "..cli.file", "..cli.flows", "..cli.plan")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.defcon.isolation..", "..cli.setup", "..cli.run..", "..cli.explore")
        .check(MAIN);
  }

  @Test
  void exploringWritesNoOutputAndNoState() {
    noClasses()
        .that()
        .resideInAnyPackage("..cli.explore", "..cli.setup")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..cli.run..")
        .check(MAIN);
  }
}
