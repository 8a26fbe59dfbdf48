package io.defcon.internal.unit;

import io.defcon.ManagedUnit;
import io.defcon.Tag;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.InstanceTable;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.ManagedRouting;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.message.SenderRole;
import org.jspecify.annotations.Nullable;

/** A managed subscription, with its live instances. Used on the worker. */
final class ManagedReceiver extends Receiver {
  private final UnitInstance owner;
  private final CheckedSpec checked;

  private final ManagedRouting routing;
  private final Entropy entropy;
  private final SenderRole role;
  private final boolean fresh;
  private final InstanceTable<ManagedInstance> instances = new InstanceTable<>();

  ManagedReceiver(
      UnitInstance owner, Condition condition, OptionData<Tag, ?> options, CheckedSpec checked) {
    super(owner.tenant, owner, condition, options, null);
    this.owner = owner;
    this.checked = checked;

    this.fresh = options.fresh;
    this.routing = new ManagedRouting(owner, endorsers, condition, options.instanceTags);
    this.entropy = owner.entropy.fork();
    this.role = owner.family.roleOf(checked);
    owner.family.noteReader(null);
  }

  @Override
  public ManagedRouting routing() {
    return routing;
  }

  @Override
  protected void accept(DeliveryRound round) {
    if (owner.isDraining()) {
      return;
    }
    EventParts state = round.state();
    worker().forEach(routing.instancesFor(round), labels -> deliver(labels, state));
  }

  private void deliver(Labels labels, EventParts state) {
    UnitInstance instance = fresh ? newSession(labels) : instanceAt(labels);
    if (instance != null && !instance.hasEnded()) {

      instance.deliver(
          ((ManagedUnit) instance.unit())::onEvent, ReceivedEvent.on(state, instance, endorsers));
      if (fresh) {
        instance.stop();
      }
    }
  }

  private @Nullable UnitInstance newSession(Labels labels) {
    UnitInstance session =
        new UnitInstance(
            owner.family, role, checked, Principal.Kind.INSTANCE, labels, entropyAt(labels));
    if (!owner.family.admit(session, checked)) {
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
            owner.family, role, checked, labels, entropyAt(labels), () -> live.remove(labels));
    if (!owner.family.admit(instance, checked)) {
      return null;
    }
    instances.add(labels, instance);
    instance.start();
    return instance;
  }
}
