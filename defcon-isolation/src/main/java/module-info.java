/** Verifies, weaves and loads unit jars. */
// AspectJ has no module descriptor, and io.defcon.process is compiled after this module.
@SuppressWarnings({"requires-automatic", "module"})
module io.defcon.isolation {
  requires transitive io.defcon;
  requires java.sql; // AspectJ needs it, and has no descriptor to say so.
  requires org.aspectj.weaver;
  requires org.objectweb.asm.commons;
  requires org.objectweb.asm.tree;
  requires static org.jspecify;

  exports io.defcon.isolation;
  exports io.defcon.isolation.internal.load to
      io.defcon.process;
}
