package io.defcon;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE = new ClassFileImporter().importPath("target/classes");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(CORE);
  }

  @Test
  void theFlowRulesKnowNothingOfWhatMakesThemFast() {
    noClasses()
        .that()
        .resideInAPackage("..flow")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..index", "..ring", "..dispatch", "..unit", "..port", "com.lmax..")
        .check(CORE);
  }
}
