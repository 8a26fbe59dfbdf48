package io.defcon.remote.node;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses NODE = new ClassFileImporter().importPath("target/classes");

  /** Every package reports in the API's {@link Incident}, which is only a value. */
  @Test
  void packagesHaveNoCycles() {
    slices()
        .matching("io.defcon.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(alwaysTrue(), belongToAnyOf(Incident.class))
        .check(NODE);
  }

  @ParameterizedTest
  @CsvSource({"kafka,org.apache.kafka..", "seal,com.google.crypto..", "seal,javax.crypto.."})
  void onePackageAloneCallsEachLibrary(String user, String library) {
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal." + user)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(NODE);
  }

  @Test
  void whatCarriesRecordsCannotOpenOrReadThem() {
    noClasses()
        .that()
        .resideInAPackage("..internal.kafka")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..internal.seal", "..internal.record", "..internal.rules")
        .check(NODE);
  }
}
