package io.defcon.node.internal.trust;

import io.defcon.Filter;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.NodeId;
import java.util.List;

/** Another node, as this one's host has described it. */
public final class Peer {
  /** Its place among the node's peers. */
  public final int index;

  public final String name;
  public final NodeId id;

  /** The host's choice of what it gets. */
  public final List<Filter> exports;

  public volatile Address address;

  public Peer(int index, String name, Address address, List<Filter> exports) {
    this.index = index;
    this.name = name;
    this.id = address.node();
    this.address = address;
    this.exports = List.copyOf(exports);
  }

  public boolean hasExpired(long now) {
    return now >= address.expiry().toEpochMilli();
  }

  @Override
  public String toString() {
    return "'" + name + "'";
  }
}
