/** Runs sandboxed units in child JVMs. */
@SuppressWarnings("module") // The module that it names is compiled after it.
module io.defcon.process {
  requires transitive io.defcon.isolation;
  requires io.defcon.formats;
  requires static org.jspecify;

  exports io.defcon.remote;
  exports io.defcon.process.internal.wire to
      io.defcon.node;
}
