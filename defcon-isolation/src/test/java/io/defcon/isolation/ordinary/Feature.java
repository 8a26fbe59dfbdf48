package io.defcon.isolation.ordinary;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.isolation.testing.Jars;
import io.defcon.isolation.testing.SandboxTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Ordinary code gives the same result inside the sandbox as outside, and in each instance. */
abstract class Feature extends SandboxTest {
  private static final String SAY =
      "static UnitContext out; static void say(Object... all) { out.log(Arrays.deepToString(all)); }"
          + " static Object tried(Task task) { try { task.run(); return \"done\"; } catch (Exception e) { return e; } }";

  /** The code shows its results with {@code say}. */
  void assertUnchanged(String members, String code, String... options) throws Exception {
    assertUnchanged(compile(members, code, options));
  }

  Path compile(String members, String code, String... options) throws IOException {
    return Jars.pack(
        folder, Jars.compile(folder, Jars.unit(SAY + members, "out = c; " + code), options));
  }

  void assertUnchanged(Path jar, Path... libraries) throws Exception {
    List<String> once = outside(jar, 1);
    assertThat(once).isNotEmpty();
    assertThat(inside(jar, 1, libraries)).isEqualTo(once);
    assertThat(inside(jar, 2, libraries))
        .containsExactlyInAnyOrderElementsOf(Stream.concat(once.stream(), once.stream()).toList());
  }
}
