package io.defcon.operating;

import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Filter;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.PrivilegeException;
import io.defcon.host.Auditor;
import io.defcon.host.Defcon;
import io.defcon.testing.RuntimeTest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AuditTest extends RuntimeTest {
  private void audit(Auditor auditor) {
    defcon.close();
    defcon =
        Defcon.builder()
            .listener(heard)
            .limits(Limits.defaults().with(Limit.REPORTS_PER_SECOND, 1))
            .auditor(auditor)
            .buildSimulation(Instant.EPOCH);
  }

  @Test
  void everyChangeOfWhatAUnitMayDoIsInTheTrail() {
    List<Auditor.Entry> trail = new ArrayList<>();
    audit(trail::add);
    deploy(
        unit(c ->
                c.subscribe(
                    Filter.exists("key"),
                    e -> {
                      e.readPart("key");
                      e.readPart("key");
                      c.changeInOutLabel(LabelChange.ADD_SECRECY, blue);
                      c.dropPrivilege(c.createTag("own\n"), Privilege.REMOVE);
                      c.dropPrivilege(green, Privilege.ADD);
                      for (int i = 0; i < 2; i++) {
                        assertThatThrownBy(() -> c.changeOutLabel(LabelChange.REMOVE_SECRECY, blue))
                            .isInstanceOf(PrivilegeException.class);
                      }
                    }))
            .grant(red, Privilege.ADD));
    send(event -> event.addPart("key", 0).attachPrivilegeToPart("key", blue, Privilege.ADD));
    assertThat(trail)
        .extracting(
            entry ->
                entry.kind() + entry.tag().map(tag -> " " + defcon.nameOf(tag).strip()).orElse(""))
        .containsExactly(
            "STARTED",
            "GRANTED red",
            "GRANTED blue",
            "LABEL_CHANGED blue",
            "TAG_CREATED own",
            "DROPPED own",
            "DENIED",
            "DENIED");
    assertThat(trail.get(3))
        .hasToString(
            "1970-01-01T00:00:00Z LABEL_CHANGED 'blue' ADD_SECRECY: unit [in: secret blue; out: secret blue]");
    assertThat(trail).allMatch(entry -> entry.toString().lines().count() == 1);
  }

  @Test
  void aUnitCannotTellThatTheAuditorThrows() {
    audit(
        entry -> {
          throw new IllegalStateException("the auditor is broken");
        });
    deploy(unit(c -> seen.add(c.holds(c.createTag("own"), Privilege.ADD))));
    assertThat(seen).containsExactly(true);
  }
}
