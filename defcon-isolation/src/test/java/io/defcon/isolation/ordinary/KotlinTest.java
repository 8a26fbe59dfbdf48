package io.defcon.isolation.ordinary;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import io.defcon.isolation.testing.Jars;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The unit is {@code src/test/kotlin/acme/Main.kt}, as the Kotlin compiler wrote it. */
@Tag("slow")
class KotlinTest extends Feature {
  @Test
  void kotlinRunsWithItsStandardLibraryAsALibraryJar() throws Exception {
    Path jar = Jars.pack(folder, Jars.read(Path.of("target/kotlin-unit")));
    assertUnchanged(jar, Jars.locationOf("kotlin.Unit"));
  }

  @Test
  void kotlinsEnumsDoNotCostACopyOfTheJarForEachUnit() throws Exception {
    Path jar = Jars.pack(folder, Jars.read(Path.of("target/kotlin-unit")));
    try (UnitJar loaded = Sandbox.create().load(jar, Jars.locationOf("kotlin.Unit"))) {
      assertThat(loaded.warnings()).isNotEmpty().noneMatch(line -> line.contains("its own copy"));
    }
  }
}
