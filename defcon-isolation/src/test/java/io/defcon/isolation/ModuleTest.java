package io.defcon.isolation;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.defcon.isolation.testing.Jars;
import io.defcon.isolation.testing.SandboxTest;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ModuleTest extends SandboxTest {
  @Test
  void packagesHaveNoCycles() {
    slices()
        .matching("io.(**)")
        .should()
        .beFreeOfCycles()
        .check(new ClassFileImporter().importPath("target/classes"));
  }

  @Test
  void aHostOnTheModulePathCanRunASandboxedUnit() throws Exception {
    Path unit =
        jar(
            "static int n = 41;",
            "synchronized (this) { System.out.println(++n + \" \" + (Math.random() < 1)); }");
    Path host =
        Files.writeString(
            folder.resolve("Host.java"),
            """
        import io.defcon.*; import io.defcon.host.*; import io.defcon.isolation.*;
        public class Host implements Listener {
          public void onLog(UnitInfo unit, String line) { System.out.println(line + " " + Sandbox.class.getModule().getName()); }
          public static void main(String[] args) throws Exception {
            try (Defcon defcon = Defcon.builder().listener(new Host()).build()) {
              defcon.deploy("unit", UnitSpec.of(Sandbox.create().load(java.nio.file.Path.of(args[0])).unitClass("acme.Main")));
            }
          }
        }""");
    List<String> modules = new ArrayList<>();
    for (String name :
        List.of(
            "io.defcon.Unit",
            "io.defcon.isolation.Sandbox",
            "com.lmax.disruptor.RingBuffer",
            "org.objectweb.asm.Type",
            "org.objectweb.asm.tree.ClassNode",
            "org.objectweb.asm.commons.Remapper",
            "org.aspectj.weaver.World")) {
      modules.add(Jars.locationOf(name).toString());
    }
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--module-path",
                String.join(File.pathSeparator, modules),
                "--add-modules",
                "io.defcon.isolation",
                host.toString(),
                unit.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .contains("42 true io.defcon.isolation")
        .doesNotContain("Unsafe", "reflective access");
    assertThat(java.waitFor()).isZero();
  }
}
