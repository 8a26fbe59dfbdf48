package io.defcon.gateway;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.defcon.Event;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses GATEWAY = new ClassFileImporter().importPath("target/classes");

  /** Every package names the API's {@link GatewayLimit}, which is only a list of names. */
  @Test
  void packagesHaveNoCycles() {
    slices()
        .matching("io.defcon.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(alwaysTrue(), belongToAnyOf(GatewayLimit.class))
        .check(GATEWAY);
  }

  @ParameterizedTest
  @CsvSource({
    "org.eclipse.jetty.., ..internal.http",
    "org.bouncycastle.., ..gateway.tls",
    "io.micrometer.., ..internal.common",
    "io.github.bucket4j.., ..internal.auth"
  })
  void onePackageKnowsEachLibrary(String library, String user) {
    noClasses()
        .that()
        .resideOutsideOfPackage(user)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(GATEWAY);
  }

  @Test
  void jsonGoesThroughTheSharedCodec() {
    noClasses().should().dependOnClassesThat().resideInAPackage("com.fasterxml..").check(GATEWAY);
  }

  @Test
  void onlyPoliciesGiveAnEventItsLabels() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal.policy")
        .should()
        .dependOnClassesThat()
        .areAssignableTo(Event.class)
        .check(GATEWAY);
  }

  @Test
  void streamsKnowNothingOfPolicies() {
    noClasses()
        .that()
        .resideInAPackage("..internal.stream")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..internal.policy")
        .check(GATEWAY);
  }
}
