/** Runs sandboxed units in child JVMs. */
module io.defcon.remote {
  requires transitive io.defcon.isolation;
  requires static org.jspecify;

  exports io.defcon.remote;
}
