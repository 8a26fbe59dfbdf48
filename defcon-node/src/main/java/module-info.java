/** Joins runtimes over Kafka, with labels that hold between them. */
@SuppressWarnings("requires-automatic") // Neither Kafka nor Tink is a module yet.
module io.defcon.node {
  requires transitive io.defcon.isolation;
  requires com.google.crypto.tink;
  requires io.defcon.formats;
  requires kafka.clients;
  requires org.slf4j; // Kafka's client needs it, and has no descriptor to say so.
  requires static org.jspecify;

  exports io.defcon.remote.node;
  exports io.defcon.remote.trust;
}
