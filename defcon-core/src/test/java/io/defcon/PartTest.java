package io.defcon;

import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.host.Port;
import io.defcon.testing.RuntimeTest;
import java.util.List;
import org.junit.jupiter.api.Test;

class PartTest extends RuntimeTest {
  @Test
  void partsAreEqualByNameLabelAndValue() {
    Event event =
        defcon
            .openPort("port", Label.secret(red))
            .createEvent()
            .addPart("a", 1)
            .addPart("a", 1)
            .addPart("a", 2)
            .addPart("b", 1);
    Part unlabelled =
        defcon.openPort("other", Label.PUBLIC).createEvent().addPart("a", 1).readPart("a").get(0);
    List<Part> versions = event.readPart("a");

    assertThat(versions.get(0))
        .isEqualTo(versions.get(1))
        .isNotEqualTo(versions.get(2))
        .isNotEqualTo(event.readPart("b").get(0))
        .isNotEqualTo(unlabelled)
        .isNotEqualTo("a=1");
  }

  @Test
  void aCharacterReadsAsAString() {
    Event event = defcon.openPort("port", Label.PUBLIC).createEvent();

    assertThat(event.addPart(Label.PUBLIC, "side", 'B').getString("side")).isEqualTo("B");
  }

  @Test
  void aFirstPartKeepsEveryPrivilegeThatIsAttachedToIt() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    Filter.any(),
                    e -> {
                      e.readPart("key");
                      seen.add(List.of(c.holds(red, Privilege.ADD), c.holds(blue, Privilege.ADD)));
                    })));

    send(
        event ->
            event
                .addPart("key", 1)
                .attachPrivilegeToPart("key", red, Privilege.ADD)
                .attachPrivilegeToPart("key", blue, Privilege.ADD));

    assertThat(seen).containsExactly(List.of(true, true));
  }

  @Test
  void aCopyThatWouldPassTheLimitAddsNothing() {
    restart(Limits.defaults().with(Limit.PARTS_PER_EVENT, 2));
    Port port = defcon.openPort("port", Label.PUBLIC);
    Event two = port.createEvent().addPart("a", 1).addPart("b", 2);
    Event one = port.createEvent().addPart("c", 3);

    assertThatExceptionOfType(LimitExceededException.class)
        .isThrownBy(() -> one.addVisibleParts(two));
    assertThat(one.partNames()).containsExactly("c");
  }

  @Test
  void bothHalvesOfALabelCountTowardItsLimit() {
    restart(Limits.defaults().with(Limit.TAGS_PER_LABEL, 2));
    deploy(
        unit(
            c -> {
              c.changeOutLabel(LabelChange.ADD_SECRECY, c.createTag("one"));
              c.changeOutLabel(LabelChange.ADD_INTEGRITY, c.createTag("two"));
              seen.add(
                  catchThrowable(
                      () -> c.changeOutLabel(LabelChange.ADD_INTEGRITY, c.createTag("three"))));
            }));

    assertThat(seen).singleElement().isInstanceOf(LimitExceededException.class);
  }

  @Test
  void aPublishedEventSaysThatItIs() {
    Port port = defcon.openPort("port", Label.PUBLIC);
    Event event = port.createEvent().addPart("a", 1);
    port.publish(event);

    assertThatIllegalStateException()
        .isThrownBy(() -> event.addPart("b", 2))
        .withMessageContaining("already published");
  }
}
