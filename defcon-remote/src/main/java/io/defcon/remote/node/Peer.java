package io.defcon.remote.node;

import io.defcon.Filter;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.NodeId;
import java.util.List;

/** Another node, as this one's host has described it. */
final class Peer {
  /** Its place among the node's peers. */
  final int index;

  final String name;
  final NodeId id;

  /** The host's choice of what it gets. */
  final List<Filter> exports;

  volatile Address address;

  Peer(int index, String name, Address address, List<Filter> exports) {
    this.index = index;
    this.name = name;
    this.id = address.node();
    this.address = address;
    this.exports = List.copyOf(exports);
  }

  boolean hasExpired(long now) {
    return now >= address.expiry().toEpochMilli();
  }

  @Override
  public String toString() {
    return "'" + name + "'";
  }
}
