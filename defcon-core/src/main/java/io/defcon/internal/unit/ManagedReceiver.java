package io.defcon.internal.unit;

import io.defcon.Label;
import io.defcon.ManagedUnit;
import io.defcon.Tag;
import io.defcon.internal.dispatch.Envelope;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.dispatch.Round;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.ManagedRouting;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.Viewpoint;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.spec.OptionData;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A managed subscription, with its live instances. Used on the worker. */
final class ManagedReceiver extends Receiver {
  private final Cell owner;
  private final Blueprint blueprint;
  private final List<Tag> endorsers;
  private final ManagedRouting routing;
  private final Entropy entropy;
  private final Role role;
  private final boolean fresh;
  private final Map<Labels, InstanceCell> instances = new HashMap<>();

  ManagedReceiver(
      Cell owner, Condition condition, OptionData<Tag, ?> options, Blueprint blueprint) {
    super(owner.worker, null, condition, options.asPublished);
    this.owner = owner;
    this.blueprint = blueprint;
    this.endorsers = options.endorsers;
    this.fresh = options.fresh;
    this.routing =
        new ManagedRouting(owner.principal.endorsedBy(endorsers), condition, options.instanceTags);
    this.entropy = owner.entropy.fork();
    this.role = owner.family.roleOf(blueprint);
  }

  @Override
  protected void offer(Round round) {
    route(round, null);
  }

  @Override
  protected void offerAt(Round round, Predicate<Label> labels) {
    route(round, labels);
  }

  @Override
  protected Role owner() {
    return owner.role;
  }

  @Override
  public Viewpoint viewpoint() {
    return owner.principal.endorsedBy(endorsers);
  }

  @Override
  public ManagedRouting routing() {
    return routing;
  }

  private void route(Round round, @Nullable Predicate<Label> labels) {
    if (owner instanceof PullCell puller && puller.draining) {
      return;
    }
    Envelope event = round.envelope();
    int revision = round.revision;
    Labels base = owner.principal.labels();
    List<Label> targets = routing.route(event, revision, base.in());
    if (labels != null) {
      targets.removeIf(
          added ->
              !labels.test(base.instance(added).in().plusIntegrity(endorsers.toArray(new Tag[0]))));
    }
    worker.forEach(targets, added -> deliver(base.instance(added), event, revision));
  }

  private void deliver(Labels labels, Envelope event, int revision) {
    Cell instance = fresh ? newSession(labels) : instanceAt(labels);
    if (instance != null && !instance.hasEnded()) {
      Viewpoint viewpoint = instance.principal.endorsedBy(endorsers);
      instance.deliver(
          ((ManagedUnit) instance.unit())::onEvent, Handle.received(viewpoint, event, revision));
      if (fresh) {
        instance.stop();
      }
    }
  }

  private @Nullable Cell newSession(Labels labels) {
    Cell session =
        new Cell(owner.family, role, blueprint, Principal.Kind.INSTANCE, labels, entropyAt(labels));
    if (!owner.family.admit(session, blueprint)) {
      return null;
    }
    session.start();
    return session;
  }

  private Entropy entropyAt(Labels labels) {
    return entropy.forInstance(labels.in(), labels.out(), worker.dispatcher().clock().nanos());
  }

  private @Nullable InstanceCell instanceAt(Labels labels) {
    InstanceCell instance = instances.get(labels);
    if (instance != null) {
      return instance;
    }
    Map<Labels, InstanceCell> live = instances;
    instance =
        new InstanceCell(
            owner.family, role, blueprint, labels, entropyAt(labels), () -> live.remove(labels));
    if (!owner.family.admit(instance, blueprint)) {
      return null;
    }
    instances.put(labels, instance);
    instance.start();
    return instance;
  }
}
