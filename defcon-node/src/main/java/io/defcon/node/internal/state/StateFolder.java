package io.defcon.node.internal.state;

import io.defcon.formats.bytes.ByteReader;
import io.defcon.formats.bytes.ByteWriter;
import io.defcon.formats.files.BadFileException;
import io.defcon.formats.files.Base64File;
import io.defcon.formats.files.FolderLock;
import io.defcon.formats.files.PrivateFiles;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.seal.NodeKeyPairs;
import io.defcon.node.internal.trust.TrustStore;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** What a node keeps from one start to the next. One process has it at a time. */
public final class StateFolder implements AutoCloseable {
  private static final String POSITION = "position";
  private static final String DELEGATIONS = "delegations";
  private static final int POSITION_VERSION = 2;
  private static final int DELEGATIONS_VERSION = 1;
  private static final int MAX_BYTES = 1 << 30;

  private record Saved(long epoch, ReadPosition position) {}

  /** Greater than any that this node has sent under, even if the clock has gone back. */
  public final long epoch;

  public final ReadPosition position;
  public final SetAsideFiles aside;
  public final List<TrustStore.Held> delegations;
  private final Path folder;
  private final NodeId self;
  private final FolderLock lock;

  private StateFolder(Path folder, FolderLock lock, NodeContext node, List<String> topics)
      throws IOException {
    this.folder = folder;
    this.lock = lock;
    this.self = node.self();
    Saved saved =
        read(POSITION, POSITION_VERSION, new Saved(0, ReadPosition.START), StateFolder::saved);
    epoch = Math.max(saved.epoch + 1, node.clock().millis());
    delegations =
        read(DELEGATIONS, DELEGATIONS_VERSION, List.of(), (in, any) -> in.list(() -> held(in)));
    aside = new SetAsideFiles(folder.resolve("aside"), saved.position.aside(), node.incidents());
    ReadPosition last = saved.position.reading(topics);
    position = new ReadPosition(last.cursors(), last.delivered(), aside.index());
    save(position, position);
  }

  /** Takes the topics that the node is known to have had, with the present one last. */
  public static StateFolder open(Path path, NodeContext node, List<String> topics)
      throws IOException {
    PrivateFiles.createFolder(path);
    FolderLock lock =
        new FolderLock(path, "lock", "a node is running in this folder; stop it first");
    try {
      return new StateFolder(path.toRealPath(), lock, node, topics);
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** Puts a position in the place of the last that was saved. */
  void save(ReadPosition reached, ReadPosition last) throws IOException {
    ByteWriter out = new ByteWriter().fixed(epoch).count(reached.cursors().size());
    for (ReadPosition.Cursor cursor : reached.cursors()) {
      out.text(cursor.topic()).fixed(cursor.offset()).fixed(cursor.fingerprint());
      out.fixed(cursor.seen());
    }
    out.count(reached.delivered().bySender().size());
    for (Map.Entry<NodeId, List<RecordId>> sender : reached.delivered().bySender().entrySet()) {
      out.raw(sender.getKey().toBytes()).count(sender.getValue().size());
      sender.getValue().forEach(id -> id.writeTo(out));
    }
    out.fixed(reached.aside().next()).count(reached.aside().extents().size());
    for (Map.Entry<String, SetAsideFiles.Extent> file : reached.aside().extents().entrySet()) {
      SetAsideFiles.Extent extent = file.getValue();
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
    ByteWriter out = new ByteWriter().count(learned.size());
    learned.forEach(held -> out.block(held.delegation().toBytes()).text(held.source()));
    write(DELEGATIONS, DELEGATIONS_VERSION, out);
  }

  /** Version 1 has one topic, one record's id for each sender, and nothing set aside. */
  private static Saved saved(ByteReader in, int version) {
    long last = in.fixed();
    List<ReadPosition.Cursor> cursors =
        version == 1
            ? List.of(new ReadPosition.Cursor(in.text(), in.fixed(), in.fixed(), -1))
            : in.list(() -> new ReadPosition.Cursor(in.text(), in.fixed(), in.fixed(), in.fixed()));
    Map<NodeId, List<RecordId>> delivered = new HashMap<>();
    for (int left = in.count(); left > 0; left--) {
      delivered.put(
          NodeId.of(in.raw(NodeKeyPairs.KEY_BYTES)),
          version == 1 ? List.of(RecordId.read(in)) : in.list(() -> RecordId.read(in)));
    }
    SetAsideFiles.Index index = version == 1 ? SetAsideFiles.Index.EMPTY : index(in);
    return new Saved(last, new ReadPosition(cursors, new DeliveredIds(delivered), index));
  }

  private static SetAsideFiles.Index index(ByteReader in) {
    long next = in.fixed();
    Map<String, SetAsideFiles.Extent> extents = new HashMap<>();
    for (int left = in.count(); left > 0; left--) {
      extents.put(
          in.text(),
          new SetAsideFiles.Extent(in.fixed(), in.fixed(), in.count(), RecordId.read(in)));
    }
    return new SetAsideFiles.Index(extents, next);
  }

  private static TrustStore.Held held(ByteReader in) {
    return new TrustStore.Held(Delegation.of(in.block()), in.text());
  }

  private void write(String kind, int version, ByteWriter body) throws IOException {
    byte[] bytes = new ByteWriter().raw(self.toBytes()).raw(body.view()).toArray();
    PrivateFiles.replace(folder.resolve(kind), new Base64File(kind, version, bytes).toText());
  }

  private <T> T read(String kind, int latest, T absent, BiFunction<ByteReader, Integer, T> parser)
      throws IOException {
    Path file = folder.resolve(kind);
    if (Files.notExists(file)) {
      return absent;
    }
    Base64File stored = Base64File.read(file, MAX_BYTES, latest);
    try {
      ByteReader in = new ByteReader(stored.bytes());
      if (!stored.kind().equals(kind) || !NodeId.of(in.raw(NodeKeyPairs.KEY_BYTES)).equals(self)) {
        throw new BadFileException(file, "this is not this node's; give each key its own folder");
      }
      T value = parser.apply(in, stored.version());
      in.end();
      return value;
    } catch (IllegalArgumentException e) {
      throw new BadFileException(file, e.getMessage() + "; restore it from a backup");
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
