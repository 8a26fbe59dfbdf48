/** Labels, events, filters and the dispatcher. */
@SuppressWarnings("module") // io.defcon.isolation is compiled after this module.
module io.defcon {
  requires com.lmax.disruptor;
  requires jdk.management;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports io.defcon;
  exports io.defcon.host;
  exports io.defcon.internal.spi to
      io.defcon.isolation;

  uses io.defcon.host.Defcon.Builder;

  provides io.defcon.host.Defcon.Builder with
      io.defcon.internal.runtime.RuntimeBuilder;
}
