package io.defcon.internal.unit;

import io.defcon.ManagedUnit;
import io.defcon.Tag;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.InstanceTable;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.ManagedRouting;
import io.defcon.internal.flow.Parts;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.Received;
import io.defcon.internal.flow.Round;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.spec.OptionData;
import org.jspecify.annotations.Nullable;

/** A managed subscription, with its live instances. Used on the worker. */
final class ManagedReceiver extends Receiver {
  private final UnitInstance owner;
  private final Blueprint blueprint;

  private final ManagedRouting routing;
  private final Entropy entropy;
  private final Role role;
  private final boolean fresh;
  private final InstanceTable<ManagedInstance> instances = new InstanceTable<>();

  ManagedReceiver(
      UnitInstance owner, Condition condition, OptionData<Tag, ?> options, Blueprint blueprint) {
    super(owner.tenant, owner, condition, options, null);
    this.owner = owner;
    this.blueprint = blueprint;

    this.fresh = options.fresh;
    this.routing = new ManagedRouting(owner, endorsers, condition, options.instanceTags);
    this.entropy = owner.entropy.fork();
    this.role = owner.family.roleOf(blueprint);
    owner.family.noteReader(null);
  }

  @Override
  protected Role owner() {
    return owner.role();
  }

  @Override
  public ManagedRouting routing() {
    return routing;
  }

  @Override
  protected void accept(Round round) {
    if (owner.isDraining()) {
      return;
    }
    Parts state = round.state();
    worker().forEach(routing.instancesFor(round), labels -> deliver(labels, state));
  }

  private void deliver(Labels labels, Parts state) {
    UnitInstance instance = fresh ? newSession(labels) : instanceAt(labels);
    if (instance != null && !instance.hasEnded()) {

      instance.deliver(
          ((ManagedUnit) instance.unit())::onEvent, Received.on(state, instance, endorsers));
      if (fresh) {
        instance.stop();
      }
    }
  }

  private @Nullable UnitInstance newSession(Labels labels) {
    UnitInstance session =
        new UnitInstance(
            owner.family, role, blueprint, Principal.Kind.INSTANCE, labels, entropyAt(labels));
    if (!owner.family.admit(session, blueprint)) {
      return null;
    }
    session.start();
    return session;
  }

  private Entropy entropyAt(Labels labels) {
    return entropy.forInstance(labels.in(), labels.out(), worker().dispatcher().clock()::nanos);
  }

  private @Nullable ManagedInstance instanceAt(Labels labels) {
    ManagedInstance instance = instances.at(labels);
    if (instance != null) {
      return instance;
    }
    InstanceTable<ManagedInstance> live = instances;
    instance =
        new ManagedInstance(
            owner.family, role, blueprint, labels, entropyAt(labels), () -> live.remove(labels));
    if (!owner.family.admit(instance, blueprint)) {
      return null;
    }
    instances.add(labels, instance);
    instance.start();
    return instance;
  }
}
