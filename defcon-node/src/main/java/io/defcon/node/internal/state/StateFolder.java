package io.defcon.node.internal.state;

import io.defcon.formats.bytes.In;
import io.defcon.formats.bytes.Out;
import io.defcon.formats.files.BadFileException;
import io.defcon.formats.files.PrivateFiles;
import io.defcon.node.internal.context.Common;
import io.defcon.node.internal.encoding.Armour;
import io.defcon.node.internal.seal.Keys;
import io.defcon.node.internal.trust.TrustStore;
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
import java.util.function.BiFunction;

/** What a node keeps from one start to the next. One process has it at a time. */
public final class StateFolder implements AutoCloseable {
  private static final String POSITION = "position";
  private static final String DELEGATIONS = "delegations";
  private static final int POSITION_VERSION = 2;
  private static final int DELEGATIONS_VERSION = 1;
  private static final int MAX_BYTES = 1 << 30;

  /** Closing a second channel to a locked file would give up the first one's lock. */
  private static final Set<Path> IN_USE = ConcurrentHashMap.newKeySet();

  private record Saved(long epoch, Position position) {}

  /** Greater than any that this node has sent under, even if the clock has gone back. */
  public final long epoch;

  public final Position position;
  public final AsideFiles aside;
  public final List<TrustStore.Held> delegations;
  private final Path folder;
  private final NodeId self;
  private final FileChannel lock;

  private StateFolder(Path folder, FileChannel lock, Common common, List<String> topics)
      throws IOException {
    this.folder = folder;
    this.lock = lock;
    this.self = common.self();
    Saved saved =
        read(POSITION, POSITION_VERSION, new Saved(0, Position.START), StateFolder::saved);
    epoch = Math.max(saved.epoch + 1, common.clock().millis());
    delegations =
        read(DELEGATIONS, DELEGATIONS_VERSION, List.of(), (in, any) -> in.list(() -> held(in)));
    aside = new AsideFiles(folder.resolve("aside"), saved.position.aside(), common.incidents());
    Position last = saved.position.reading(topics);
    position = new Position(last.cursors(), last.marks(), aside.index());
    save(position, position);
  }

  /** Takes the topics that the node is known to have had, with the present one last. */
  public static StateFolder open(Path path, Common common, List<String> topics) throws IOException {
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
      return new StateFolder(folder, lock, common, topics);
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

  /** Puts a position in the place of the last that was saved. */
  void save(Position reached, Position last) throws IOException {
    Out out = new Out().fixed(epoch).count(reached.cursors().size());
    for (Position.Cursor cursor : reached.cursors()) {
      out.text(cursor.topic()).fixed(cursor.offset()).fixed(cursor.fingerprint());
      out.fixed(cursor.seen());
    }
    out.count(reached.marks().bySender().size());
    for (Map.Entry<NodeId, List<Mark>> sender : reached.marks().bySender().entrySet()) {
      out.raw(sender.getKey().toBytes()).count(sender.getValue().size());
      sender.getValue().forEach(mark -> mark.writeTo(out));
    }
    out.fixed(reached.aside().next()).count(reached.aside().extents().size());
    for (Map.Entry<String, AsideFiles.Extent> file : reached.aside().extents().entrySet()) {
      AsideFiles.Extent extent = file.getValue();
      out.text(file.getKey()).fixed(extent.number()).fixed(extent.bytes()).count(extent.entries());
      extent.last().writeTo(out);
    }
    aside.sync(reached.aside(), last.aside());
    write(POSITION, POSITION_VERSION, out);
    if (!reached.aside().equals(last.aside())) {
      aside.prune(reached.aside());
    }
  }

  void save(List<TrustStore.Held> learned) throws IOException {
    Out out = new Out().count(learned.size());
    learned.forEach(held -> out.block(held.delegation().toBytes()).text(held.source()));
    write(DELEGATIONS, DELEGATIONS_VERSION, out);
  }

  /** Version 1 has one topic, one mark for each sender, and nothing set aside. */
  private static Saved saved(In in, int version) {
    long last = in.fixed();
    List<Position.Cursor> cursors =
        version == 1
            ? List.of(new Position.Cursor(in.text(), in.fixed(), in.fixed(), -1))
            : in.list(() -> new Position.Cursor(in.text(), in.fixed(), in.fixed(), in.fixed()));
    Map<NodeId, List<Mark>> marks = new HashMap<>();
    for (int left = in.count(); left > 0; left--) {
      marks.put(
          NodeId.of(in.raw(Keys.KEY_BYTES)),
          version == 1 ? List.of(Mark.read(in)) : in.list(() -> Mark.read(in)));
    }
    AsideFiles.Index index = version == 1 ? AsideFiles.Index.EMPTY : index(in);
    return new Saved(last, new Position(cursors, new Marks(marks), index));
  }

  private static AsideFiles.Index index(In in) {
    long next = in.fixed();
    Map<String, AsideFiles.Extent> extents = new HashMap<>();
    for (int left = in.count(); left > 0; left--) {
      extents.put(
          in.text(), new AsideFiles.Extent(in.fixed(), in.fixed(), in.count(), Mark.read(in)));
    }
    return new AsideFiles.Index(extents, next);
  }

  private static TrustStore.Held held(In in) {
    return new TrustStore.Held(Delegation.of(in.block()), in.text());
  }

  private void write(String kind, int version, Out body) throws IOException {
    byte[] bytes = new Out().raw(self.toBytes()).raw(body.view()).toArray();
    PrivateFiles.replace(folder.resolve(kind), new Armour(kind, version, bytes).toText());
  }

  private <T> T read(String kind, int latest, T absent, BiFunction<In, Integer, T> parser)
      throws IOException {
    Path file = folder.resolve(kind);
    if (Files.notExists(file)) {
      return absent;
    }
    Armour armour = Armour.read(file, MAX_BYTES, latest);
    try {
      In in = new In(armour.bytes());
      if (!armour.kind().equals(kind) || !NodeId.of(in.raw(Keys.KEY_BYTES)).equals(self)) {
        throw new BadFileException(file, "this is not this node's; give each key its own folder");
      }
      T value = parser.apply(in, armour.version());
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
