/** A runtime's counters as Micrometer meters. */
// Micrometer has no module descriptor.
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module io.defcon.micrometer {
  requires transitive io.defcon;
  requires transitive micrometer.core;
  requires static org.jspecify;

  exports io.defcon.micrometer;
}
