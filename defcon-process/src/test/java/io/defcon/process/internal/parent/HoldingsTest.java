package io.defcon.process.internal.parent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.host.Simulation;
import io.defcon.process.internal.wire.Tape;
import io.defcon.process.internal.wire.WireException;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The child reports on one line what it has lost, while calls and answers travel on others. */
class HoldingsTest {
  private final Ledger ledger = new Ledger(32 << 20);
  private final Holdings holdings = new Holdings(ledger, Map.of());
  private final Tag tag = Tape.tag(1);

  @Test
  void aTagThatWasSentAgainMeanwhileIsKept() throws WireException {
    long number = holdings.numberOf(tag);
    holdings.numberOf(tag);
    holdings.dropped(number, 1);
    assertThat(holdings.tag(number, 0)).isSameAs(tag);
    holdings.dropped(number, 1);
    assertThatThrownBy(() -> holdings.tag(number, 0)).isInstanceOf(WireException.class);
    assertThat(ledger.bulk()).isZero();
  }

  @Test
  void whatARunningUnitLostServesTheCallsThatAreOnTheirWay() throws WireException {
    long number = holdings.numberOf(tag);
    holdings.running();
    holdings.dropped(number, 1);
    assertThat(holdings.tag(number, 0)).isSameAs(tag);
    holdings.settled();
    assertThatThrownBy(() -> holdings.tag(number, 0)).isInstanceOf(WireException.class);
  }

  @Test
  void aDraftCanBeLostBeforeItIsHeardOf() throws WireException {
    try (Simulation simulation = Defcon.builder().buildSimulation(Instant.EPOCH)) {
      holdings.running();
      holdings.dropped(-1, 1);
      holdings.made(-1, simulation.openPort("port", Label.PUBLIC).createEvent(), 100);
      assertThatThrownBy(() -> holdings.foreign(-1, "")).isInstanceOf(WireException.class);
      holdings.settled();
    }
    assertThat(ledger.bulk()).isZero();
  }
}
