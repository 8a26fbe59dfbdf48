/** Values as bytes and as JSON, and safe writing of files. Only DEFCON's own modules use it. */
@SuppressWarnings("module") // The modules that it names are compiled after it.
module io.defcon.formats {
  requires io.defcon;
  requires static com.fasterxml.jackson.core;
  requires static org.jspecify;

  exports io.defcon.formats.bytes to
      io.defcon.node,
      io.defcon.process;
  exports io.defcon.formats.files to
      io.defcon.gateway,
      io.defcon.node;
  exports io.defcon.formats.json to
      io.defcon.gateway;
}
