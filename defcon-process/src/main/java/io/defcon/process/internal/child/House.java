package io.defcon.process.internal.child;

import static java.util.Objects.requireNonNull;

import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.isolation.internal.load.JarImage;
import io.defcon.process.internal.wire.Channel;
import io.defcon.process.internal.wire.Kind;
import io.defcon.process.internal.wire.Message;
import io.defcon.process.internal.wire.References;
import io.defcon.process.internal.wire.WireException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The jars and units of this JVM, by the parent's numbers. Thread-safe. */
final class House {
  private final Map<Long, ClassLoader> jars = new ConcurrentHashMap<>();
  private final Map<Long, Resident> residents = new ConcurrentHashMap<>();

  void load(Message request, List<Object> pieces) throws WireException, ClassNotFoundException {
    request.takeAll(Long.class).forEach(jars::remove);
    jars.put(request.number(), JarImage.define(pieces.iterator()));
  }

  void create(Message request) throws WireException, ClassNotFoundException {
    ClassLoader jar = requireNonNull(jars.get(request.take(Long.class)));
    Class<?> type = Class.forName(request.take(String.class), false, jar);
    Limits limits = Limits.defaults().with(Limit.CALLBACK_CPU_TIME, request.take(Duration.class));
    while (request.hasNext()) {
      limits = limits.with(request.take(Limit.class), request.take(Integer.class));
    }
    residents.put(request.number(), new Resident(type, JarImage.shared(jar), limits));
  }

  Resident resident(long number) throws WireException {
    Resident resident = residents.get(number);
    if (resident == null) {
      throw new WireException("there is no unit " + number);
    }
    return resident;
  }

  void forget(long number) {
    residents.remove(number);
  }

  /** Tells the parent what it need no longer keep. */
  void sweep(Channel line) throws IOException {
    for (Map.Entry<Long, Resident> each : residents.entrySet()) {
      for (List<Long> pairs : each.getValue().claims.takeDropped()) {
        line.send(Kind.DROPPED, each.getKey(), pairs, References.NONE);
      }
    }
  }
}
