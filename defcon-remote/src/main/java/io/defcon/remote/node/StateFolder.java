package io.defcon.remote.node;

import io.defcon.remote.internal.bytes.Armour;
import io.defcon.remote.internal.bytes.BadFileException;
import io.defcon.remote.internal.bytes.In;
import io.defcon.remote.internal.bytes.Out;
import io.defcon.remote.internal.bytes.PrivateFiles;
import io.defcon.remote.internal.crypto.Keys;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeId;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** What a node keeps from one start to the next. One process has it at a time. */
final class StateFolder implements AutoCloseable {
  private static final String POSITION = "position";
  private static final String DELEGATIONS = "delegations";
  private static final int MAX_BYTES = 1 << 30;

  /** Closing a second channel to a locked file would give up the first one's lock. */
  private static final Set<Path> IN_USE = ConcurrentHashMap.newKeySet();

  private record Saved(long epoch, Position position) {}

  /** Greater than any that this node has sent under, even if the clock has gone back. */
  final long epoch;

  final Position position;
  final List<TrustStore.Held> delegations;
  private final Path folder;
  private final NodeId self;
  private final FileChannel lock;

  private StateFolder(Path folder, FileChannel lock, NodeId self, String topic, long now)
      throws IOException {
    this.folder = folder;
    this.lock = lock;
    this.self = self;
    Saved saved = read(POSITION, new Saved(0, Position.start(topic, Map.of())), this::saved);
    epoch = Math.max(saved.epoch + 1, now);
    position =
        saved.position.topic().equals(topic)
            ? saved.position
            : Position.start(topic, saved.position.marks());
    delegations = read(DELEGATIONS, List.of(), in -> in.list(() -> held(in)));
    save(position);
  }

  static StateFolder open(Path path, NodeId self, String topic, long now) throws IOException {
    PrivateFiles.createFolder(path);
    Path folder = path.toRealPath();
    if (!IN_USE.add(folder)) {
      throw inUse(path);
    }
    FileChannel lock = null;
    try {
      lock =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        throw inUse(path);
      }
      return new StateFolder(folder, lock, self, topic, now);
    } catch (IOException | RuntimeException e) {
      if (lock != null) {
        lock.close();
      }
      IN_USE.remove(folder);
      throw e;
    }
  }

  private static IOException inUse(Path folder) {
    return new BadFileException(folder, "a node is running in this folder; stop it first");
  }

  void save(Position reached) throws IOException {
    Out out = new Out().fixed(epoch).text(reached.topic()).fixed(reached.offset());
    out.fixed(reached.fingerprint()).count(reached.marks().size());
    reached
        .marks()
        .forEach(
            (node, mark) -> out.raw(node.toBytes()).fixed(mark.epoch()).fixed(mark.sequence()));
    write(POSITION, out);
  }

  void save(List<TrustStore.Held> learned) throws IOException {
    Out out = new Out().count(learned.size());
    learned.forEach(held -> out.block(held.delegation().toBytes()).text(held.source()));
    write(DELEGATIONS, out);
  }

  private Saved saved(In in) {
    long last = in.fixed();
    String topic = in.text();
    long offset = in.fixed();
    long fingerprint = in.fixed();
    Map<NodeId, Position.Mark> marks = new HashMap<>();
    for (int left = in.count(); left > 0; left--) {
      marks.put(NodeId.of(in.raw(Keys.KEY_BYTES)), new Position.Mark(in.fixed(), in.fixed()));
    }
    return new Saved(last, new Position(topic, offset, fingerprint, Map.copyOf(marks)));
  }

  private static TrustStore.Held held(In in) {
    return new TrustStore.Held(Delegation.of(in.block()), in.text());
  }

  private void write(String kind, Out body) throws IOException {
    byte[] bytes = new Out().raw(self.toBytes()).raw(body.view()).toArray();
    PrivateFiles.replace(folder.resolve(kind), new Armour(kind, bytes).toText());
  }

  private <T> T read(String kind, T absent, Function<In, T> parser) throws IOException {
    Path file = folder.resolve(kind);
    if (Files.notExists(file)) {
      return absent;
    }
    Armour armour = Armour.read(file, MAX_BYTES);
    try {
      In in = new In(armour.bytes());
      if (!armour.kind().equals(kind) || !NodeId.of(in.raw(Keys.KEY_BYTES)).equals(self)) {
        throw new BadFileException(file, "this is not this node's; give each key its own folder");
      }
      T value = parser.apply(in);
      in.end();
      return value;
    } catch (IllegalArgumentException e) {
      throw new BadFileException(file, e.getMessage() + "; restore it from a backup");
    }
  }

  @Override
  public void close() throws IOException {
    try {
      lock.close();
    } finally {
      IN_USE.remove(folder);
    }
  }
}
