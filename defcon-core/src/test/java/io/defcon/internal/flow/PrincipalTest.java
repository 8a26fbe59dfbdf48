package io.defcon.internal.flow;

import static io.defcon.Privilege.ADD;
import static io.defcon.Privilege.REMOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.Tag;
import io.defcon.internal.entropy.Entropy;
import io.defcon.testing.Principals;
import io.defcon.testing.RuntimeTest;
import io.defcon.testing.Scripts;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PrincipalTest extends RuntimeTest {
  private final Principal unit = Principals.unlabelled();

  @Test
  void oneThatHasEndedHoldsAndGainsNothing() {
    unit.grant(red, ADD);
    unit.end();
    unit.grant(blue, ADD);
    assertThat(Stream.of(red, blue)).noneMatch(tag -> unit.holds(tag, ADD));
  }

  @Test
  void aBequestGoesToTheSuccessorAlone() {
    Principal successor = Principals.unlabelled();
    unit.grant(red, ADD);
    unit.bequeath();
    unit.grant(blue, ADD);
    successor.inherit(unit);
    assertThat(Stream.of(red, blue)).noneMatch(tag -> unit.holds(tag, ADD));
    assertThat(Stream.of(red, blue).filter(tag -> successor.holds(tag, ADD))).containsExactly(red);
  }

  @Test
  void manyHoldersOfOneTagEachKeepTheirOwnPrivileges() {
    var holders = Stream.generate(Principals::unlabelled).limit(300).toList();
    holders.forEach(holder -> holder.grant(red, ADD));
    holders.forEach(holder -> holder.grant(red, REMOVE));
    holders.subList(0, 150).forEach(holder -> holder.drop(red, ADD));
    assertThat(holders).allMatch(holder -> holder.holds(red, REMOVE));
    assertThat(holders.stream().filter(holder -> holder.holds(red, ADD)))
        .containsExactlyElementsOf(holders.subList(150, 300));
  }

  @Test
  void aDraftIsSparedTheChecksOfLimitsOnlyWhileItCannotReachThem() {
    int stamp = unit.draftStamp();
    unit.grant(red, ADD);
    unit.changeOut(LabelChange.ADD_SECRECY, red);
    assertThat(List.of(stamp, unit.draftStamp()))
        .doesNotHaveDuplicates()
        .doesNotContain(Draft.UNSTAMPED);
  }

  @Test
  void anOutputLabelThatIsPastTheLimitCannotBeAskedFor() {
    restart(Limits.defaults().with(Limit.TAGS_PER_LABEL, 1));
    Label large = Label.secret(red, blue);
    deploy(
        Scripts.unit(
                c -> {
                  assertThatThrownBy(() -> c.createEvent().addPart(c.outputLabel(), "part", 1))
                      .isInstanceOf(LimitExceededException.class);
                  seen.add(c.createEvent().addPart("part", 1));
                })
            .output(large));
    assertThat(seen).hasSize(1);
  }

  @Test
  void aTagKeepsOnlyItsFirstFewHoldersItself() {
    assertThat(
            Stream.generate(Principals::unlabelled)
                .limit(4)
                .map(
                    holder -> {
                      holder.grant(red, ADD);
                      return TagState.of(red).isFull();
                    }))
        .containsExactly(false, false, true, true);
  }

  @Test
  void theHostCanTellAUnitsTagFromItsOwn() {
    Tag made = Entropy.secret().newTag(unit.newTagState("made"));
    assertThat(Stream.of(red, made).filter(TagState::isMadeByUnit)).containsExactly(made);
  }
}
