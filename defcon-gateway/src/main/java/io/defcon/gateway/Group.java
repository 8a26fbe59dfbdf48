package io.defcon.gateway;

import io.defcon.Tag;
import io.defcon.gateway.internal.auth.GroupRights;
import java.util.List;
import java.util.Set;

/**
 * What the clients in a group may do. A client in several may do all that any of them may.
 * Immutable; each method returns a changed copy.
 */
public final class Group {
  final GroupRights rights;

  private Group(GroupRights rights) {
    this.rights = rights;
  }

  /** One that may do nothing, until an {@linkplain GatewayBuilder#audience audience} has it. */
  public static Group create() {
    return new Group(GroupRights.NONE);
  }

  /** May subscribe, and gets what is public and what is secret to these tags. */
  public Group read(Tag... tags) {
    return plus(new GroupRights(setOf(tags), Set.of(), Set.of(), Set.of(), tags.length > 0, false));
  }

  /** May subscribe, even if it reads no tag and so gets only what is public. */
  public Group subscribe() {
    return plus(new GroupRights(Set.of(), Set.of(), Set.of(), Set.of(), true, false));
  }

  /** All that it publishes has these integrity tags. It may also {@link #verify} them. */
  public Group endorse(Tag... tags) {
    return plus(new GroupRights(Set.of(), setOf(tags), setOf(tags), Set.of(), false, false));
  }

  /** May ask, by a tag's name, that a subscription take only what has that integrity tag. */
  public Group verify(Tag... tags) {
    return plus(new GroupRights(Set.of(), Set.of(), setOf(tags), Set.of(), false, false));
  }

  /**
   * May publish, with policies that name these audiences, of which {@link Policy#PUBLIC} is one.
   */
  public Group publishTo(String... names) {
    return plus(
        new GroupRights(Set.of(), Set.of(), Set.of(), Set.copyOf(List.of(names)), false, false));
  }

  /** May read the health and the metrics, whose counts tell of all clients' traffic. */
  public Group operate() {
    return plus(new GroupRights(Set.of(), Set.of(), Set.of(), Set.of(), false, true));
  }

  private Group plus(GroupRights more) {
    return new Group(rights.plus(more));
  }

  private static Set<Tag> setOf(Tag[] tags) {
    return Set.copyOf(List.of(tags));
  }
}
