package io.defcon;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.defcon.internal.apiaccess.ApiAccess;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE = new ClassFileImporter().importPath("target/classes");

  /** The one way back is the implementation of ApiAccess, whose methods name the API's types. */
  @Test
  void packagesHaveNoCycles() {
    slices()
        .matching("io.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(PackageAccess.class, ApiAccess.class)
        .check(CORE);
  }

  /** The sandbox lets a unit name any class of io.defcon, and leaves the rest to the JVM. */
  @Test
  void noUnitCanReachTheImplementationOfApiAccess() {
    assertThat(CORE.get(PackageAccess.class).getModifiers()).doesNotContain(JavaModifier.PUBLIC);
    noFields()
        .that()
        .areDeclaredInClassesThat()
        .resideInAPackage("io.defcon")
        .should()
        .haveRawType(assignableTo(ApiAccess.class))
        .check(CORE);
  }

  @Test
  void noClassLooksUpThePrivateMembersOfAnother() {
    noClasses()
        .should()
        .callMethod(MethodHandles.class, "privateLookupIn", Class.class, MethodHandles.Lookup.class)
        .check(CORE);
  }

  @Test
  void theWorkersKnowNothingOfUnitsPortsOrWhatDrivesThem() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "..dispatch", "..message", "..timer", "..backpressure", "..queue", "..index")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..unit", "..pull", "..deploy", "..port", "..driver")
        .check(CORE);
  }

  @Test
  void everyRuleThatTheEvidenceBreaksIsWhereTheDocsSendAnAuditor() throws IOException {
    String audit =
        Files.readString(Path.of("../docs/development.md"))
            .split("(?m)^## Where to audit$")[1]
            .split("(?m)^## ")[0];
    String rules = Files.readString(Path.of("../config/evidence/broken-rules.txt"));
    assertThat(rules.split("\n\n"))
        .filteredOn(block -> !block.startsWith("#"))
        .hasSizeGreaterThan(40)
        .allSatisfy(
            block -> {
              List<String> lines = block.lines().toList();
              String file = lines.get(1);
              String listed =
                  file.replace("internal/flow/", "").replace(".java", "").replace('/', '.');
              assertThat(audit).as(lines.get(0)).contains("`" + listed + "`");
              assertThat(Path.of("src/main/java/io/defcon", file))
                  .content()
                  .as(lines.get(0))
                  .contains(lines.get(2).replace("\\n", "\n"));
            });
  }

  @Test
  void theFlowRulesKnowNothingOfWhatMakesThemFast() {
    noClasses()
        .that()
        .resideInAPackage("..flow")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..index",
            "..queue",
            "..message",
            "..backpressure",
            "..dispatch",
            "..unit",
            "..port",
            "com.lmax..")
        .check(CORE);
  }
}
