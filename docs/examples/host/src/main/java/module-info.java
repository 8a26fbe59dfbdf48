/** A host on the module path. */
module com.acme.host {
  requires io.defcon.gateway;
  requires io.defcon.isolation;
  requires io.defcon.micrometer;
  requires io.defcon.node;
  requires io.defcon.process;
  requires java.net.http;
}
