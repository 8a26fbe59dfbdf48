package io.defcon.process.internal.parent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.formats.bytes.WireException;
import io.defcon.host.Defcon;
import io.defcon.host.Simulation;
import io.defcon.process.internal.wire.MemoryPipe;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The child reports on one connection what it has lost, while calls and answers travel on others.
 */
class ParentReferencesTest {
  private final MemoryAccount memory = new MemoryAccount(32 << 20);
  private final ParentReferences references = new ParentReferences(memory, Map.of());
  private final Tag tag = MemoryPipe.tag(1);

  @Test
  void aTagThatWasSentAgainMeanwhileIsKept() throws WireException {
    long number = references.numberOf(tag);
    references.numberOf(tag);
    references.dropped(number, 1);
    assertThat(references.tag(number, 0)).isSameAs(tag);
    references.dropped(number, 1);
    assertThatThrownBy(() -> references.tag(number, 0)).isInstanceOf(WireException.class);
    assertThat(memory.bulk()).isZero();
  }

  @Test
  void whatARunningUnitLostServesTheCallsThatAreOnTheirWay() throws WireException {
    long number = references.numberOf(tag);
    references.running();
    references.dropped(number, 1);
    assertThat(references.tag(number, 0)).isSameAs(tag);
    references.settled();
    assertThatThrownBy(() -> references.tag(number, 0)).isInstanceOf(WireException.class);
  }

  @Test
  void aDraftCanBeLostBeforeItIsHeardOf() throws WireException {
    try (Simulation simulation = Defcon.builder().buildSimulation(Instant.EPOCH)) {
      references.running();
      references.dropped(-1, 1);
      references.made(-1, simulation.openPort("port", Label.PUBLIC).createEvent(), 100);
      assertThatThrownBy(() -> references.unshared(-1, "")).isInstanceOf(WireException.class);
      references.settled();
    }
    assertThat(memory.bulk()).isZero();
  }
}
