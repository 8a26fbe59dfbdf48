package io.defcon.isolation;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses SANDBOX = new ClassFileImporter().importPath("target/classes");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.defcon.(**)").should().beFreeOfCycles().check(SANDBOX);
  }

  @Test
  void whatRefusesAJarNeitherChangesNorLoadsIt() {
    noClasses()
        .that()
        .resideInAnyPackage("..verify", "..policy")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..rewrite", "..load", "..internal.runtime")
        .check(SANDBOX);
  }

  @Test
  void whatUnitsCallDoesNotWorkOnBytecode() {
    noClasses()
        .that()
        .resideInAnyPackage("..internal.runtime", "..tables", "..woven")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.objectweb.asm..")
        .check(SANDBOX);
  }
}
