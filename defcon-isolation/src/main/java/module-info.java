/** Verifies, weaves and loads unit jars. */
@SuppressWarnings("requires-automatic") // AspectJ has no module descriptor.
module io.defcon.isolation {
  requires transitive io.defcon;
  requires java.sql; // AspectJ needs it, and has no descriptor to say so.
  requires org.aspectj.weaver;
  requires org.objectweb.asm.commons;
  requires org.objectweb.asm.tree;
  requires static org.jspecify;

  exports io.defcon.isolation;
}
