/** Brings both child JVMs and nodes. It has no code of its own. */
module io.defcon.remote {
  requires transitive io.defcon.node;
  requires transitive io.defcon.process;
}
