package io.defcon.remote;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PROCESS = new ClassFileImporter().importPath("target/classes");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.defcon.(**)").should().beFreeOfCycles().check(PROCESS);
  }

  @Test
  void theChildKnowsNothingOfTheParent() {
    noClasses()
        .that()
        .resideInAnyPackage("..child", "..wire")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..parent")
        .check(PROCESS);
  }
}
