package io.defcon.demo.ticks.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.Moment;
import io.defcon.demo.ticks.Tick;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts any number of ticks in time order in a small heap. Those with equal times keep the order in
 * which they were added. What does not fit goes to a temporary file, in sorted runs.
 */
final class TickSorter implements Closeable {
  private static final int READ_BUFFER_BYTES = 4_096;
  private static final int NO_OFFSET = Integer.MIN_VALUE;
  private static final Comparator<Tick> BY_TIME = Comparator.comparing(Tick::time);

  private final int batchSize;
  private final List<Tick> batch = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private Instant latestWritten = Instant.MAX;
  private @Nullable FileChannel file;

  private record Run(long start, long ticks) {}

  TickSorter(int batchSize) {
    this.batchSize = batchSize;
  }

  void add(Tick tick) {
    batch.add(tick);
    if (batch.size() == batchSize) {
      try {
        spill();
      } catch (IOException e) {
        throw failure(e);
      }
    }
  }

  private static BadInputException failure(IOException cause) {
    return new BadInputException(
        "the ticks cannot be kept in "
            + System.getProperty("java.io.tmpdir")
            + " ("
            + cause.getMessage()
            + "); make room there, or set JAVA_OPTS=-Djava.io.tmpdir=FOLDER");
  }

  private void spill() throws IOException {
    batch.sort(BY_TIME);
    if (file == null) {
      file =
          FileChannel.open(
              Files.createTempFile("ticks", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    // Input that is in order already makes one long run.
    Run run =
        batch.get(0).time().isBefore(latestWritten)
            ? new Run(file.position(), 0)
            : runs.remove(runs.size() - 1);
    runs.add(new Run(run.start, run.ticks + batch.size()));
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    for (Tick tick : batch) {
      write(tick, out);
    }
    out.flush();
    latestWritten = batch.get(batch.size() - 1).time();
    batch.clear();
  }

  /** All that were added, in order. */
  Iterator<Tick> sorted() {
    batch.sort(BY_TIME);
    List<Iterator<Tick>> sources = new ArrayList<>();
    runs.forEach(run -> sources.add(read(run)));
    sources.add(batch.iterator());
    return Iterators.mergeSorted(sources, BY_TIME); // Ties go to the earlier source.
  }

  private Iterator<Tick> read(Run run) {
    DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(new From(requireNonNull(file), run.start), READ_BUFFER_BYTES));
    return LongStream.range(0, run.ticks).mapToObj(i -> read(in)).iterator();
  }

  private static void write(Tick tick, DataOutputStream out) throws IOException {
    ZoneOffset offset = tick.moment().offset();
    Instant time = tick.time();
    out.writeLong(time.getEpochSecond());
    out.writeInt(time.getNano());
    out.writeInt(offset == null ? NO_OFFSET : offset.getTotalSeconds());
    out.writeBoolean(tick.moment().wholeDay());
    out.writeUTF(tick.symbol());
    out.writeUTF(tick.price().toString());
    out.writeUTF(Objects.toString(tick.size(), ""));
  }

  private static Tick read(DataInputStream in) {
    try {
      Instant time = Instant.ofEpochSecond(in.readLong(), in.readInt());
      int offset = in.readInt();
      Moment moment =
          new Moment(
              time,
              offset == NO_OFFSET ? null : ZoneOffset.ofTotalSeconds(offset),
              in.readBoolean());
      String symbol = in.readUTF();
      BigDecimal price = new BigDecimal(in.readUTF());
      String size = in.readUTF();
      return new Tick(moment, symbol, price, size.isEmpty() ? null : new BigDecimal(size));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  /** Reads a file from some place on, beside other readers of it. */
  private static final class From extends InputStream {
    private final FileChannel file;
    private long position;

    From(FileChannel file, long position) {
      this.file = file;
      this.position = position;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = file.read(ByteBuffer.wrap(into, offset, length), position);
      position += Math.max(0, count);
      return count;
    }
  }
}
