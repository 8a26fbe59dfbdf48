/** Runs sandboxed units in child JVMs. */
module io.defcon.process {
  requires transitive io.defcon.isolation;
  requires io.defcon.formats;
  requires static org.jspecify;

  exports io.defcon.remote;
}
