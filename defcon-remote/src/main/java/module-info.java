/** Runs sandboxed units in child JVMs, and joins runtimes over Kafka. */
@SuppressWarnings("requires-automatic") // Neither Kafka nor Tink is a module yet.
module io.defcon.remote {
  requires transitive io.defcon.isolation;
  requires com.google.crypto.tink;
  requires io.defcon.formats;
  requires kafka.clients;
  requires static org.jspecify;

  exports io.defcon.remote;
  exports io.defcon.remote.node;
  exports io.defcon.remote.trust;
}
