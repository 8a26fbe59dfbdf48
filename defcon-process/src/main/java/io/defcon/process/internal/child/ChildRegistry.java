package io.defcon.process.internal.child;

import static java.util.Objects.requireNonNull;

import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.formats.bytes.ValueReferences;
import io.defcon.formats.bytes.WireException;
import io.defcon.isolation.internal.load.JarImage;
import io.defcon.process.internal.wire.MessageChannel;
import io.defcon.process.internal.wire.MessageKind;
import io.defcon.process.internal.wire.WireMessage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The jars and units of this JVM, by the parent's numbers. Thread-safe. */
final class ChildRegistry {
  private final Map<Long, ClassLoader> jars = new ConcurrentHashMap<>();
  private final Map<Long, ChildUnit> units = new ConcurrentHashMap<>();

  void load(WireMessage request, List<Object> pieces) throws WireException, ClassNotFoundException {
    request.takeAll(Long.class).forEach(jars::remove);
    jars.put(request.number(), JarImage.define(pieces.iterator()));
  }

  void create(WireMessage request) throws WireException, ClassNotFoundException {
    ClassLoader jar = requireNonNull(jars.get(request.take(Long.class)));
    Class<?> type = Class.forName(request.take(String.class), false, jar);
    Limits limits = Limits.defaults().with(Limit.CALLBACK_CPU_TIME, request.take(Duration.class));
    while (request.hasNext()) {
      limits = limits.with(request.take(Limit.class), request.take(Integer.class));
    }
    units.put(request.number(), new ChildUnit(type, JarImage.shared(jar), limits));
  }

  ChildUnit unit(long number) throws WireException {
    ChildUnit unit = units.get(number);
    if (unit == null) {
      throw new WireException("there is no unit " + number);
    }
    return unit;
  }

  void forget(long number) {
    units.remove(number);
  }

  /** Tells the parent what it need no longer keep. */
  void sweep(MessageChannel channel) throws IOException {
    for (Map.Entry<Long, ChildUnit> each : units.entrySet()) {
      for (List<Long> pairs : each.getValue().references.takeDropped()) {
        channel.send(MessageKind.DROPPED, each.getKey(), pairs, ValueReferences.NONE);
      }
    }
  }
}
