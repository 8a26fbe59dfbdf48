package io.defcon.node.internal.importing;

import io.defcon.node.internal.kafka.Transport;
import io.defcon.node.internal.state.ReadPosition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one topic, and knows where a restart must begin in it. For the importer's thread. */
final class TopicFeed implements Transport.Taker {
  final Transport.Reader reader;
  private final RecordIntake intake;

  private final List<TopicFeed> earlier;
  private ReadPosition.Cursor next;

  /** Before the first record that was left in the topic. */
  private ReadPosition.@Nullable Cursor pinned;

  private long left;
  private boolean resuming;
  private boolean madeAnew;

  TopicFeed(
      Transport.Reader reader,
      ReadPosition.Cursor saved,
      RecordIntake intake,
      List<TopicFeed> earlier) {
    this.reader = reader;
    this.next = saved;
    this.intake = intake;
    this.earlier = List.copyOf(earlier);
  }

  ReadPosition.Cursor cursor() {
    return pinned == null
        ? next
        : new ReadPosition.Cursor(next.topic(), pinned.offset(), pinned.fingerprint(), next.seen());
  }

  /** How many records have been left in the topic, or are still to be read again. */
  long left() {
    return pinned != null || next.offset() >= next.seen() ? left : 1;
  }

  /** Goes to the cursor, so that what was left is read again. */
  void resume() {
    next = cursor();
    pinned = null;
    left = 0;
    resuming = true;
    reader.resume(next.offset());
  }

  void poll() {
    reader.poll(this);
    restartIfMadeAnew();
  }

  /** A sender's records in an earlier topic come before its records in this one. */
  boolean readEarlier() {
    return earlier.stream().allMatch(TopicFeed::drain);
  }

  /** Reads all that the topic has now. False if it could not. */
  private boolean drain() {
    boolean drained = reader.drain(this);
    restartIfMadeAnew();
    return drained;
  }

  private void restartIfMadeAnew() {
    if (madeAnew) {
      madeAnew = false;
      next = ReadPosition.Cursor.start(next.topic());
      resume();
    }
  }

  @Override
  public boolean take(long offset, byte[] record) {
    boolean known = resuming && offset == next.offset() - 1;
    resuming = false;
    if (known) {
      // A topic that was made anew may have grown past the offset. Repeats are known by their ids.
      madeAnew = ReadPosition.fingerprintOf(record) != next.fingerprint();
      return !madeAnew;
    } else if (offset < next.offset()) {
      // The reader found the topic shorter than it was.
      next = ReadPosition.Cursor.start(next.topic());
      pinned = null;
      left = 0;
    }
    RecordIntake.Outcome outcome =
        intake.offer(
            new RecordIntake.Origin(offset, offset < next.seen(), this::readEarlier), record);
    if (outcome == RecordIntake.Outcome.POSTPONED) {
      return false;
    } else if (outcome == RecordIntake.Outcome.LEFT) {
      pin();
    }
    long seen = Math.max(next.seen(), offset + 1);
    next =
        new ReadPosition.Cursor(next.topic(), offset + 1, ReadPosition.fingerprintOf(record), seen);
    return true;
  }

  @Override
  public void leave(boolean passing) {
    intake.noteUnreadable(passing);
    pin();
  }

  /** Else each run would report the same gap until a record came. */
  @Override
  public void startOver() {
    if (pinned == null && next.offset() >= next.seen()) {
      next = ReadPosition.Cursor.start(next.topic());
    }
  }

  private void pin() {
    pinned = pinned == null ? next : pinned;
    left++;
  }
}
