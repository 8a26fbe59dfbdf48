package io.defcon.cli.flows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Writes lists of parties. A run of neighbours in the file is one copy of bytes. */
final class NameList {
  private final StreamedResult out;
  private final int separator;

  /** A separator and a name for each party that is on this list. */
  private final byte[] all;

  /** By the party's number, where those begin; and last, where they all end. */
  private final int[] starts;

  /** Takes all the parties, and those of them that it may be asked for. */
  NameList(
      StreamedResult out,
      List<Participant> participants,
      Predicate<Participant> listed,
      String separator,
      UnaryOperator<String> spelling) {
    this.out = out;
    this.separator = separator.length();
    starts = new int[participants.size() + 1];
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (Participant participant : participants) {
      if (listed.test(participant)) {
        bytes.writeBytes((separator + spelling.apply(participant.name)).getBytes(UTF_8));
      }
      starts[participant.number + 1] = bytes.size();
    }
    all = bytes.toByteArray();
  }

  void write(List<Participant> participants) {
    boolean begun = false;
    for (Participant participant : participants) {
      begun = write(participant.number, participant.number + 1, begun);
    }
  }

  /** Takes those to leave out, in the file's order. */
  void writeAllBut(List<Participant> participants) {
    boolean begun = false;
    int from = 0;
    for (Participant participant : participants) {
      begun = write(from, participant.number, begun);
      from = participant.number + 1;
    }
    write(from, starts.length - 1, begun);
  }

  private boolean write(int from, int to, boolean begun) {
    if (starts[from] == starts[to]) {
      return begun;
    }
    out.add(all, starts[from] + (begun ? 0 : separator), starts[to]);
    return true;
  }
}
