/** Labels, events, filters and the dispatcher. */
@SuppressWarnings("module") // The modules that it names are compiled after it.
module io.defcon {
  requires com.lmax.disruptor;
  requires jdk.management;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports io.defcon;
  exports io.defcon.host;
  exports io.defcon.internal.sandbox to
      io.defcon.isolation;
  exports io.defcon.internal.transfer to
      io.defcon.node,
      io.defcon.process,
      io.defcon.gateway;
  exports io.defcon.internal.childjvm.inside to
      io.defcon.process;
  exports io.defcon.internal.childjvm to
      io.defcon.formats,
      io.defcon.node,
      io.defcon.process;

  uses io.defcon.host.Defcon.Builder;

  provides io.defcon.host.Defcon.Builder with
      io.defcon.internal.runtime.RuntimeBuilder;
}
