package io.defcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeploymentErrorsTest extends CommandRuns {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      unit: {}                                               | 3:1: error: unknown key 'unit' in the file; did you mean 'units'?
      units: {a: {jar: a.jar, input: {secrecy: [acne]}}}     | unknown tag 'acne'; did you mean 'acme'?
      units: {a: {jar: a.jar, input: {secret: [acme]}}}      | unknown key 'secret' in a label
      units: {a: {jar: a.jar, input: [acme]}}                | expected a label
      units: {a: {jar: a.jar, grants: {acme: [ad]}}}         | did you mean 'add'?
      units: {a: {jar: a.jar, declassify: [acme]}}           | must be in the secrecy of 'input'
      units: {a: {jar: a.jar, limits: {timer: 1}}}           | did you mean 'timers'?
      units: {a: {jar: a.jar, limits: {drain-time: 1s}}}     | shared by all deployments
      units: {a: {jar: a.jar, limits: {callback-cpu-time: 2}}} | such as 500ms
      units: {a: {jar: a.jar, config: {x: !tga acme}}}       | unknown type '!tga'
      units: {a: {jar: a.jar, config: {x: }}}                | expected a value, and found nothing
      units: {a: {jar: a.jar, on-failure: retry}}            | unknown failure policy
      units: {a: {jar: a.jar, essential: yes}}               | expected true or false
      units: {a: {jar: a.jar, worker: 1}}                    | the last is 0; name another, or raise 'workers'
      units: {a: {jar: a.jar, worker: 0, jvm: x}}            | a worker of its own
      units: {a: {jar: a}}                                   | unknown jar 'a'
      units: {a: {jar: a.jar, isolation: proces}}            | did you mean 'process'?
      units: {a: {jar: a.jar, heap-mib: 64}}                 | add 'isolation: process'
      units: {a: {jar: a.jar, isolation: process, heap-mib: 8}} | from 32
      units: {a: {jar: a.jar, isolation: process, heap-mib: 64m}} | from 32
      units: {a: {jar: a.jar, heap: 64}}                     | did you mean 'heap-mib'?
      units: {a: {jar: a.jar, apart-from: [b]}}              | unknown unit 'b'
      units: {a: {jar: a.jar, apart-from: a}}                | apart from itself
      units: {a: {jar: a.jar, jvm: host}}                    | names a child JVM
      units: {a: {jar: a.jar, jvm: x, isolation: woven}}     | names a child JVM
      units: {a: {jar: a.jar, jvm: x}, b: {jar: a.jar, jvm: x, apart-from: a}} | both units are pinned
      units: {a: {jar: a.jar, isolation: trusted}, b: {jar: a.jar, isolation: trusted, apart-from: a}} | both units are trusted
      units: {a: {}}                                         | has no 'jar'
      units: {"a\\e[2J": {jar: a.jar}}                     | 'a\\u001b[2J'
      ports: {p: {label: , read: stdin}}                     | has no 'label'
      ports: {p: {label: {secrecy: }, read: stdin}}          | 'secrecy' has nothing after it
      units: {a: {jar: a.jar, input: ~}}                     | expected a label, such as public
      units: {a: {jar: a.jar, input: {integrity: null}}}     | 'integrity' has nothing after it
      units: {a: {jar: a.jar, apart-from: }}                 | 'apart-from' has nothing after it
      ports: {p: {label: public, write: STDOUT}}             | put ./ before it
      ports: {p: {label: public, write: sdtout}}             | put ./ before it
      ports: {p: {label: public, write: stdot}}              | put ./ before it
      ports: {p: {label: {}, read: stdin}}                   | write public if you mean that
      units: {a: {jar: a.jar, grants: {acme: }}}             | this grant has nothing in it
      ports: {p: {read: stdin}}                              | has no 'label'
      ports: {p: {label: public}}                            | does nothing
      ports: {p: {label: public, read: x, filter: a = 1}}    | this port only reads
      ports: {p: {label: public, write: x, filter: a ==}}    | 3:46: error:
      ports: {p: {label: public, read: x, write: ./x}}       | is also read by the port 'p'
      ports: {p: {label: public, write: d.yaml}}             | is also the deployment file
      ports: {p: {label: public, write: stdin}}              | expected a path or stdout
      ports: {p: &p {label: public, read: stdin}, q: *p}     | already reads stdin
      runtime: {workers: 0}                                  | 3:20: error:
      tags: [b]                                              | 'tags' is already on line 2
      units: &a [*a]                                         | no finished value above
      units: {a: [}                                          | this is not YAML
      """)
  void aMistakeHasItsLineAndCause(String line, String expected) throws IOException {
    Path file = deployment("tags: [acme]\n" + line + "\n");

    Outcome outcome = defcon("flows", file);

    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).startsWith(file + ":3:").contains(expected).hasLineCount(1);
  }

  @Test
  void aLaterVersionIsRefusedBeforeItsKeys() throws IOException {
    Path file = Files.writeString(folder.resolve("later.yaml"), "nodes: 2\nversion: 2\n");

    assertThat(defcon("flows", file).err()).contains(":2:10: error: this release reads version 1");
  }

  @Test
  void filesPastALimitAreRefused() throws IOException {
    String doubling =
        IntStream.range(1, 30)
            .mapToObj(i -> "a" + i + ": &a" + i + " [*a" + (i - 1) + ", *a" + (i - 1) + "]\n")
            .collect(Collectors.joining("", "a0: &a0 x\n", ""));

    assertThat(defcon("flows", deployment(doubling)).err()).contains("more than 500000 values");
    assertThat(defcon("flows", deployment("tags: " + "[".repeat(100_000))).err())
        .contains("more than 32 deep");
    assertThat(defcon("flows", deployment("#".repeat(5 << 20))).err()).contains("over 4 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void filesFromWindowsAreRead(String charset) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("w.yaml"),
            "\uFEFFversion: 1\r\ntags: [caf\u00E9]\r\n",
            Charset.forName(charset));

    assertThat(defcon("flows", file).out()).startsWith("Tag caf\u00E9\n");
  }
}
