package io.defcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FlowsTest extends CommandRuns {
  private JsonNode flows(String units) throws IOException {
    Outcome outcome =
        defcon(
            "flows",
            "--json",
            deployment(
                """
        tags: [a, b, ok]
        jars: {j: j.jar}
        ports:
          feed: {label: {secrecy: a}, read: stdin}
          world: {label: public, write: stdout}
          venue: {label: {secrecy: a, integrity: ok}, write: stdout}
        units:
        """
                    + units.indent(2)));
    assertThat(outcome.err()).isEmpty();
    return outcome.json();
  }

  @Test
  void withoutADeclassifierASecretStaysWithItsReaders() throws IOException {
    JsonNode flows =
        flows(
            """
        reader: {jar: j, input: {secrecy: a}}
        riser: {jar: j, grants: {a: add}}
        rival: {jar: j, input: {secrecy: b}}
        """);

    assertThat(flows.at("/inputs/feed"))
        .hasToString(
            "{\"readers\":[\"reader\",\"riser\"],\"throughDeclassifiers\":{},\"never\":[\"rival\",\"world\",\"venue\"]}");
    assertThat(flows.at("/tags/a/declassifiers")).isEmpty();
  }

  @Test
  void everyLeastRouteIsListed() throws IOException {
    JsonNode flows =
        flows(
            """
        first: {jar: j, input: {secrecy: a}, declassify: a, output: {secrecy: b}}
        second: {jar: j, input: {secrecy: b}, grants: {b: remove}}
        other: {jar: j, input: {secrecy: a}, declassify: a}
        """);

    assertThat(flows.at("/tags/a/throughDeclassifiers/world"))
        .hasToString("[[\"other\"],[\"first\",\"second\"]]");
  }

  @Test
  void aPrivilegeThatCanBeHandedOnCountsForAllWhoCouldGetIt() throws IOException {
    JsonNode flows =
        flows(
            """
        giver: {jar: j, grants: {a: delegate-remove}}
        reader: {jar: j, input: {secrecy: a}}
        """);

    assertThat(flows.at("/tags/a/throughDeclassifiers/world")).hasToString("[[\"reader\"]]");
  }

  @Test
  void aGiverThatIsItselfBoundCanStillClearAManagedInstance() throws IOException {
    JsonNode flows =
        flows(
            """
        giver: {jar: j, input: {secrecy: a}, grants: {a: delegate-add}}
        owner: {jar: j}
        """);

    assertThat(flows.at("/inputs/feed/readers")).hasToString("[\"giver\",\"owner\"]");
    assertThat(flows.at("/inputs/feed/never")).hasToString("[\"world\",\"venue\"]");
  }

  @Test
  void aPrivilegeTravelsThroughThoseThatOthersMakeAbleToPassItOn() throws IOException {
    JsonNode flows =
        flows(
            """
        giver: {jar: j, input: {secrecy: b}, grants: {a: delegate-add}}
        middle: {jar: j, input: {secrecy: b}}
        outsider: {jar: j}
        lifter: {jar: j, input: {secrecy: a}, grants: {b: delegate-remove}}
        """);

    assertThat(flows.at("/tags/a/readers"))
        .hasToString("[\"giver\",\"middle\",\"outsider\",\"lifter\",\"venue\"]");
    assertThat(flows.at("/tags/b/declassifiers")).hasToString("[\"giver\",\"middle\"]");
  }

  @Test
  void aBriefReportLeavesOutOnlyThoseWhoCanNeverLearn() throws IOException {
    JsonNode whole = flows("reader: {jar: j, input: {secrecy: a}}");
    Path file = folder.resolve("d.yaml");

    whole.findParents("never").forEach(source -> ((ObjectNode) source).remove("never"));
    assertThat(defcon("flows", "--json", "--brief", file).json()).isEqualTo(whole);
    assertThat(defcon("flows", "--brief", file).out())
        .contains("can read: reader\n  can never learn: (everyone else: 2)\n");
  }

  @Test
  void inputIntegrityHidesNothingFromAUnitsChildren() throws IOException {
    JsonNode flows =
        flows("gate: {jar: j, input: {secrecy: a, integrity: ok}, output: {integrity: ok}}");

    assertThat(flows.at("/inputs/feed/readers")).hasToString("[\"gate\",\"venue\"]");
    assertThat(flows.at("/tags/ok/endorsers")).hasToString("[\"gate\"]");
  }

  @Test
  void theTextAndTheDiagramsShowTheDeclassifier() {
    String file = "../docs/examples/hospital/deployment.yaml";

    assertThat(defcon("flows", file).out())
        .contains("can learn through aggregator: researcher, research");
    assertThat(defcon("flows", file, "--diagram", "mermaid").out())
        .contains("p0{{\"aggregator<br>declassifies patients\"}}", "s1 --> p0")
        .doesNotContain("s1 --> p1");
    assertThat(defcon("flows", file, "--diagram", "dot").out())
        .startsWith("digraph")
        .contains("p0 -> s0")
        .endsWith("}\n");
  }

  @Test
  void aTrustedUnitCouldTellAnyoneAnything() throws IOException {
    JsonNode flows =
        flows("native: {jar: j, isolation: trusted}\nrival: {jar: j, input: {secrecy: b}}");

    assertThat(flows.at("/inputs/feed/never")).isEmpty();
    assertThat(flows.at("/inputs/feed/throughDeclassifiers/rival")).hasToString("[[\"native\"]]");
    assertThat(flows.at("/tags/ok/endorsers")).hasToString("[\"native\"]");
  }
}
