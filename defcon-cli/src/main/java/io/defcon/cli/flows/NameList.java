package io.defcon.cli.flows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes lists of parties. A run of neighbours in the file is one copy of bytes. */
final class NameList {
  private final StreamedResult out;
  private final int separator;

  /** By the party's number, a separator and its name. */
  private final byte[][] names;

  /** Those of all the parties that receive, joined. */
  private final byte[] receivers;

  /** By the party's number, where it begins in that; and last, where they all end. */
  private final int[] starts;

  NameList(
      StreamedResult out,
      List<Participant> participants,
      String separator,
      UnaryOperator<String> spelling) {
    this.out = out;
    this.separator = separator.length();
    names = new byte[participants.size()][];
    starts = new int[participants.size() + 1];
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (Participant participant : participants) {
      names[participant.number] = (separator + spelling.apply(participant.name)).getBytes(UTF_8);
      if (participant.receives) {
        bytes.writeBytes(names[participant.number]);
      }
      starts[participant.number + 1] = bytes.size();
    }
    receivers = bytes.toByteArray();
  }

  void write(List<Participant> participants) {
    boolean begun = false;
    for (Participant participant : participants) {
      byte[] name = names[participant.number];
      out.add(name, begun ? 0 : separator, name.length);
      begun = true;
    }
  }

  /** Writes those that receive. Takes the ones to leave out, in the file's order. */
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
    out.add(receivers, starts[from] + (begun ? 0 : separator), starts[to]);
    return true;
  }
}
