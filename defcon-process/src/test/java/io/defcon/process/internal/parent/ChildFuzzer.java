package io.defcon.process.internal.parent;

import static org.assertj.core.api.Assertions.assertThat;

import cases.Flows;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import io.defcon.host.Tap;
import io.defcon.host.UnitHandle;
import io.defcon.internal.childjvm.ExternalJvm;
import io.defcon.internal.childjvm.FlatForms;
import io.defcon.internal.childjvm.StandIn;
import io.defcon.internal.childjvm.StandInSupport;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.process.internal.wire.MemoryPipe;
import io.defcon.process.internal.wire.MessageKind;
import io.defcon.process.internal.wire.UnitCall;
import io.defcon.remote.Level;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * Plays a child that has escaped its sandbox and sends what it likes. It learns no secret, forges
 * no endorsement, and harms no other unit.
 */
public final class ChildFuzzer implements ExternalJvm, ChildHandle {
  private static final String SECRET = "the hidden plan";
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final List<Object> ARGUMENTS =
      Stream.of(
              1L,
              2L,
              3L,
              4L,
              -1L,
              -2L,
              0,
              1,
              2,
              true,
              false,
              "open",
              "secret",
              "cases.Flows$Clerk",
              "java.lang.Error",
              MemoryPipe.tag(1),
              MemoryPipe.tag(2),
              MemoryPipe.tag(3),
              Label.PUBLIC,
              Label.secret(MemoryPipe.tag(1)),
              Label.endorsed(MemoryPipe.tag(2)),
              Privilege.ADD,
              Privilege.REMOVE,
              LabelChange.ADD_SECRECY,
              LabelChange.ADD_INTEGRITY,
              List.of(),
              List.of(Privilege.ADD),
              Duration.ZERO,
              Limit.CALLBACK_FRAMES,
              new hosts.Unshared(""))
          .map(TransferAccess::freeze)
          .toList();

  /**
   * Calls that work, as bases for those that do not. The unit is sent two tags as 1 and 2, and then
   * an event as 3.
   */
  private static final List<List<Object>> CALLS =
      List.of(
          List.of(UnitCall.CREATE_EVENT, -1L),
          List.of(UnitCall.CLONE_EVENT, 3L, -1L, Label.PUBLIC),
          List.of(UnitCall.PUBLISH, -1L),
          List.of(UnitCall.ADD_PART, -1L, "open", 1, Label.endorsed(MemoryPipe.tag(2))),
          List.of(UnitCall.ADD_PART, 3L, "open", 1, Label.endorsed(MemoryPipe.tag(2))),
          List.of(UnitCall.ADD_VISIBLE_PARTS, -1L, 3L),
          List.of(UnitCall.READ_PART, 3L, "secret"),
          List.of(UnitCall.GET, -1L, "secret"),
          List.of(UnitCall.VISIBLE_PARTS, 3L),
          List.of(UnitCall.CHANGE_IN_OUT, LabelChange.ADD_SECRECY, MemoryPipe.tag(1)),
          List.of(UnitCall.CHANGE_OUT, LabelChange.ADD_INTEGRITY, MemoryPipe.tag(2)),
          List.of(
              UnitCall.ATTACH_PRIVILEGES,
              -1L,
              "open",
              MemoryPipe.tag(1),
              TransferAccess.freeze(List.of(Privilege.ADD))),
          List.of(UnitCall.SCHEDULE, -3L, Duration.ZERO),
          subscription(UnitCall.SUBSCRIBE_MANAGED, -2L),
          spawning());

  private final MemoryPipe pipe;
  private final ChildConnection connection;
  private final MemoryAccount memory = new MemoryAccount(32 << 20);

  private ChildFuzzer(byte[] stream) throws IOException {
    pipe = new MemoryPipe(stream);
    connection = new ChildConnection(patience -> pipe, 32);
  }

  private static List<Object> subscription(UnitCall call, long number) {
    List<Object> values = new ArrayList<>(List.of(call, number));
    FlatForms.write(Filter.parse("open IS NOT NULL OR secret LIKE 'the%'"), values);
    FlatForms.write(SubscriptionOptions.defaults(), values);
    if (call == UnitCall.SUBSCRIBE) {
      Collections.addAll(values, true, false);
    } else {
      FlatForms.write(UnitSpec.of(Flows.Clerk.class), values);
    }
    return values;
  }

  private static List<Object> spawning() {
    List<Object> values = new ArrayList<>(List.of(UnitCall.INSTANTIATE));
    FlatForms.write(UnitSpec.of(Flows.Clerk.class).input(Label.secret(MemoryPipe.tag(1))), values);
    return values;
  }

  private static byte[] message(MessageKind kind, List<Object> call) throws IOException {
    return MemoryPipe.encode(kind, ((UnitCall) call.get(0)).number(), call.subList(1, call.size()));
  }

  /** A sound start, and then a message for each four bytes of the input. */
  private static byte[] stream(byte[] input) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(HexFormat.of().parseHex("4446435700000002"));
    out.write(message(MessageKind.ASK, List.of(UnitCall.CONFIG, "tags")));
    out.write(message(MessageKind.ASK, subscription(UnitCall.SUBSCRIBE, -9L)));
    out.write(MemoryPipe.encode(MessageKind.DONE, 0, List.of()));
    for (int i = 0; i + 3 < input.length; i += 4) {
      int how = input[i] & 31;
      int place = input[i + 2] & 255;
      Object argument = ARGUMENTS.get((input[i + 3] & 255) % ARGUMENTS.size());
      List<Object> call = new ArrayList<>(CALLS.get((input[i + 1] & 255) % CALLS.size()));
      switch (how) {
        case 0 -> call.set(0, UnitCall.values()[place % UnitCall.values().length]);
        case 1, 2, 3 -> call.set(1 + place % (call.size() - 1), argument);
        default -> {}
      }
      out.write(
          switch (how) {
            case 4 ->
                MemoryPipe.encode(
                    MessageKind.values()[place % MessageKind.values().length],
                    0,
                    List.of(argument));
            case 5 -> MemoryPipe.encode(MessageKind.DONE, 0, List.of());
            default -> message(how == 6 ? MessageKind.TELL : MessageKind.ASK, call);
          });
    }
    return out.toByteArray();
  }

  /** Loading and instrumenting a whole runtime is slow, and must not count as an input's time. */
  public static void fuzzerInitialize() throws IOException {
    run(new byte[0]);
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    run(input);
  }

  /** Gives how many events and changes the child got through. */
  static int run(byte[] input) throws IOException {
    ChildFuzzer child = new ChildFuzzer(stream(input));
    List<String> heard = new ArrayList<>();
    List<Tap.Observation> events = new ArrayList<>();
    Listener listener =
        (Listener)
            java.lang.reflect.Proxy.newProxyInstance(
                Listener.class.getClassLoader(),
                new Class<?>[] {Listener.class},
                (self, method, arguments) -> heard.add(Arrays.toString(arguments)));
    // Jazzer instruments each class as it is loaded, which the first callback pays for.
    Limits patient =
        Limits.defaults()
            .with(Limit.CALLBACK_CPU_TIME, PATIENCE)
            .with(Limit.CALLBACK_ALLOCATED_MIB, 4_096);
    try (Simulation simulation =
        Defcon.builder().limits(patient).listener(listener).buildSimulation(Instant.EPOCH)) {
      Tag secrecy = simulation.createTag("secrecy");
      Tag integrity = simulation.createTag("integrity");
      simulation.tap(Filter.any(), events::add);
      simulation.deploy(
          "child",
          TransferAccess.placed(
              UnitSpec.of(Level.WOVEN.load(Flows.Reader.class))
                  .config("tags", List.of(secrecy, integrity)),
              child));
      UnitHandle other =
          simulation.deploy("other", UnitSpec.of(Level.WOVEN.load(Flows.Echo.class)));
      Port port = simulation.openPort("port", Label.PUBLIC);
      port.publish(port.createEvent().addPart("open", 1).addSecretPart("secret", SECRET, secrecy));
      simulation.run();

      assertThat(other.state()).isEqualTo(UnitHandle.State.RUNNING);
      assertThat(events)
          .flatMap(Tap.Observation::parts)
          .allSatisfy(
              part -> {
                assertThat(part.label().integrity()).doesNotContain(integrity);
                assertThat(!part.data().equals(SECRET) || part.label().secrecy().contains(secrecy))
                    .isTrue();
              });
    }
    assertThat(new String(child.pipe.written(), StandardCharsets.ISO_8859_1))
        .as("what the child was sent; the host heard %s", heard)
        .contains("open")
        .doesNotContain(SECRET);
    assertThat(heard).noneMatch(report -> report.contains("A call from the child JVM failed"));
    assertThat(child.memory.bulk()).as("what is still kept for it").isZero();
    return events.size() - 1;
  }

  @Override
  public StandIn standIn(Class<?> type, StandInSupport anchor) {
    return new UnitProxy(this, new UnitProxy.UnitId(1, 1, type), anchor, memory, PATIENCE);
  }

  @Override
  public ChildConnection borrow() {
    return connection;
  }

  @Override
  public RuntimeException failure(IOException problem) {
    return new IllegalStateException(problem);
  }

  @Override
  public boolean isPrepared(Class<?> type) {
    return true;
  }

  @Override
  public void prepare(Class<?> type) {}

  @Override
  public void enter(Object tenant) {}

  @Override
  public void leave(Object tenant) {}

  @Override
  public void giveBack(ChildConnection borrowed) {}

  @Override
  public void sweepIfDue() {}

  @Override
  public void forget(long unit) {}
}
