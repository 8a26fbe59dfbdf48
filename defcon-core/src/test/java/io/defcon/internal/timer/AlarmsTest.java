package io.defcon.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AlarmsTest {
  private static final class Idle extends Alarm {
    Idle() {
      super(null);
    }

    @Override
    public void run() {}
  }

  @Test
  void alarmsFallDueByTimeAndThenInTheOrderSet() {
    Random random = new Random(1);
    Alarms alarms = new Alarms();
    List<Alarm> pending = new ArrayList<>();
    for (int now = 0; now < 2_000; now++) {
      for (int i = random.nextInt(8); i > 0; i--) {
        Alarm alarm = new Idle();
        alarms.set(alarm, now + random.nextInt(100));
        pending.add(alarm);
      }
      for (int i = random.nextInt(3); i > 0 && !pending.isEmpty(); i--) {
        Alarm cancelled = pending.remove(random.nextInt(pending.size()));
        alarms.cancel(cancelled);
        alarms.cancel(cancelled);
      }
      long time = now;
      List<Alarm> due = new ArrayList<>();
      alarms.moveDue(now, due);
      assertThat(due).isEqualTo(pending.stream().filter(alarm -> alarm.due <= time).toList());
      pending.removeAll(due);
      assertThat(alarms.nextDue())
          .isEqualTo(pending.stream().mapToLong(alarm -> alarm.due).min().orElse(Long.MAX_VALUE));
    }
    alarms.clear();
    pending.forEach(alarms::cancel);
    assertThat(alarms.nextDue()).isEqualTo(Long.MAX_VALUE);
  }
}
