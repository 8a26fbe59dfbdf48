package io.defcon.demo;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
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
  void theTickFileReaderKnowsNothingOfTheTrading() {
    classes()
        .that()
        .resideInAPackage("io.defcon.demo.ticks..")
        .should()
        .onlyDependOnClassesThat(
            resideOutsideOfPackage("io.defcon..").or(resideInAPackage("io.defcon.demo.ticks..")))
        .check(DEMO);
  }

  @Test
  void theTradingKnowsNothingOfFiles() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.defcon.demo", "io.defcon.demo.ticks..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.defcon.demo.ticks.*")
        .check(DEMO);
  }

  @Test
  void onlyTheHostsNodesUseKafka() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.defcon.demo.host.nodes")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.kafka..")
        .check(DEMO);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(DEMO);
  }
}
