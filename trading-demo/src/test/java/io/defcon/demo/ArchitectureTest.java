package io.defcon.demo;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses DEMO = new ClassFileImporter().importPath("target/classes");

  @Test
  void theDemoUsesThePublicApiAlone() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.defcon..internal..")
        .check(DEMO);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(DEMO);
  }
}
