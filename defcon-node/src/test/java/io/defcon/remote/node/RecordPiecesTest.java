package io.defcon.remote.node;

import static io.defcon.remote.node.Incident.Kind.MISSING;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Label;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Events that are larger than a record. */
class RecordPiecesTest extends NodeTestBase {
  private List<String> seen;

  @Test
  void aLargeEventSurvivesARestartBetweenItsPieces() throws Exception {
    List<byte[]> pieces = piecesOfOneEvent();
    pieces.subList(0, 2).forEach(piece -> transport.append(b.address.topic(), piece));
    restartB();
    assertThat(seen).isEmpty();

    pieces.subList(2, pieces.size()).forEach(piece -> transport.append(b.address.topic(), piece));
    restartB();

    assertThat(seen)
        .containsExactly("{n=1, text=" + "€".repeat(MemoryTransport.MAX_RECORD_BYTES * 2) + "}");
  }

  @Test
  void aLargeEventWithAPieceMissingIsReportedAndHoldsUpNothing() throws Exception {
    List<byte[]> pieces = piecesOfOneEvent();
    pieces.remove(1);
    pieces.forEach(piece -> transport.append(b.address.topic(), piece));
    a.publish(e -> e.addPart("n", 2));
    settle();

    restartB();

    assertThat(seen).containsExactly("{n=2}");
    assertThat(b.takeIncidents()).containsOnly(MISSING);
  }

  private List<byte[]> piecesOfOneEvent() throws Exception {
    join(a, b);
    a.start(transport);
    List<byte[]> pieces = new ArrayList<>();
    transport.divert(pieces);
    a.publish(
        e -> e.addPart("n", 1).addPart("text", "€".repeat(MemoryTransport.MAX_RECORD_BYTES * 2)));
    settle();
    transport.divert(null);
    assertThat(pieces)
        .hasSize(5)
        .allMatch(piece -> piece.length <= MemoryTransport.MAX_RECORD_BYTES);
    return pieces;
  }

  private void restartB() throws Exception {
    b.reset(identity());
    introduce(b, a);
    seen = b.watch(Label.PUBLIC, "n > 0");
    start();
  }
}
