package io.defcon.process.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import hosts.Quote;
import io.defcon.Label;
import io.defcon.LimitExceededException;
import io.defcon.Privilege;
import io.defcon.internal.childjvm.TransferAccess;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WireTest {
  private static final List<Object> VALUES =
      Stream.of(
              true,
              false,
              0L,
              Long.MIN_VALUE,
              -1,
              -0.0,
              Double.NaN,
              "",
              "é",
              "half \ud800 a pair",
              "x".repeat(40),
              'c',
              (byte) -1,
              (short) 2,
              1.5f,
              new BigDecimal("1.50"),
              BigInteger.TEN.pow(30),
              new UUID(1, 2),
              Instant.MIN,
              Duration.ofNanos(-1),
              Period.of(1, 2, 3),
              LocalDate.MAX,
              LocalTime.MAX,
              LocalDateTime.MIN,
              ZoneOffset.MAX,
              OffsetTime.MAX,
              OffsetDateTime.MAX,
              ZonedDateTime.parse("2020-10-25T01:30Z[Europe/London]"),
              Year.of(1),
              YearMonth.of(2, 3),
              MonthDay.of(2, 29),
              new byte[] {1, 2},
              List.of(1, List.of()),
              Set.of("a"),
              Map.of("k", 1L),
              MemoryPipe.tag(1),
              Label.secret(MemoryPipe.tag(1), MemoryPipe.tag(2)).plusIntegrity(MemoryPipe.tag(3)),
              Privilege.ADD,
              RoundingMode.UP,
              new Quote("BAC", 1, Quote.Side.BUY, MemoryPipe.tag(1)),
              new hosts.Unshared("foreign"))
          .map(TransferAccess::freeze)
          .toList();

  @Test
  void everyKindOfValueArrivesEqualAndOfItsClass() throws IOException {
    List<Object> arrived =
        MemoryPipe.values(MemoryPipe.decode(MemoryPipe.encode(MessageKind.ASK, 0, VALUES)));
    assertThat(arrived).isEqualTo(VALUES);
    assertThat(arrived)
        .<Object>map(Object::getClass)
        .isEqualTo(VALUES.stream().map(Object::getClass).toList());
  }

  /** If this fails, the format has changed and needs a new version. */
  @Test
  void aChangeOfTheFormatNeedsANewVersion() throws Exception {
    assertThat(
            HexFormat.of()
                .formatHex(
                    MemoryPipe.encode(
                        MessageKind.TELL, UnitCall.ADD_PART.number(), List.of(-1L, "n", 300))))
        .isEqualTo("0000000a" + "0f36" + "0301" + "06026e" + "04d804");
    String all =
        HexFormat.of().formatHex(MemoryPipe.encode(MessageKind.ASK, 0, VALUES))
            + MessageChannel.KINDS
            + List.of(UnitCall.values())
            + ValueForm.ALL;
    assertThat(List.of(MessageChannel.VERSION, all.hashCode())).containsExactly(2, -219717444);
  }

  @ParameterizedTest
  @CsvSource({"4446435700000001,version 1", "aced000574000161,does not speak"})
  void anotherFormatOrVersionIsRefused(String greeting, String reason) {
    assertThatThrownBy(MemoryPipe.channel(new MemoryPipe(HexFormat.of().parseHex(greeting)))::greet)
        .isInstanceOf(WireException.class)
        .hasMessageContaining(reason);
  }

  private static Object doubled(int levels) {
    Object value = "leaf";
    for (int level = 0; level < levels; level++) {
      value = TransferAccess.freeze(List.of(value, value));
    }
    return value;
  }

  @Test
  void sharedStructureIsSentOnceAndNeverHashed() throws IOException {
    byte[] small = MemoryPipe.encode(MessageKind.ASK, 0, List.of(doubled(60)));
    assertThat(small.length).isLessThan(400);
    assertThat(MemoryPipe.decode(small).take(List.class).size()).isEqualTo(2);

    byte[] asKey =
        MemoryPipe.encode(MessageKind.ASK, 0, List.of(TransferAccess.freeze(List.of(doubled(60)))));
    asKey[6] = ValueForm.SET.code();
    assertThatThrownBy(() -> MemoryPipe.decode(asKey)).hasMessageContaining("too long to hash");
  }

  static Stream<Arguments> excesses() {
    HexFormat hex = HexFormat.of();
    return Stream.of(
        Arguments.of(hex.parseHex("7fffffff"), "too large"),
        Arguments.of(hex.parseHex("ffffffff"), "too large"),
        Arguments.of(
            MemoryPipe.framed(hex.parseHex("0e00" + "06feffffff0f")), "longer than its message"),
        Arguments.of(MemoryPipe.framed(hex.parseHex("0e00" + "0b02".repeat(10_000))), "too deep"),
        Arguments.of(MemoryPipe.framed(hex.parseHex("0e00" + "01".repeat(100_000))), "too large"),
        Arguments.of(MemoryPipe.framed(hex.parseHex("0e" + "ff".repeat(11))), "too long"));
  }

  @ParameterizedTest(name = "{index} {1}")
  @MethodSource("excesses")
  void whatIsPastABoundIsRefused(byte[] bytes, String reason) {
    assertThatThrownBy(() -> MemoryPipe.decode(bytes))
        .isInstanceOf(WireException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void aRecordIsBuiltOnlyIfItIsSharedAndItsConstructorAgrees() throws IOException {
    String valid =
        new String(
            MemoryPipe.encode(MessageKind.ASK, 0, List.of(new Quote("A", 1, Quote.Side.BUY, ""))),
            StandardCharsets.ISO_8859_1);
    for (String changed :
        List.of(valid.replace("\3\2", "\3\1"), valid.replaceFirst("Quote", "Other"))) {
      assertThatThrownBy(() -> MemoryPipe.decode(changed.getBytes(StandardCharsets.ISO_8859_1)))
          .isInstanceOf(WireException.class);
    }
  }

  @Test
  void aMessageTooLargeToSendLeavesNothingBehind() throws IOException {
    MemoryPipe pipe = new MemoryPipe(new byte[0]);
    MessageChannel channel = MemoryPipe.channel(pipe);
    assertThatThrownBy(
            () -> channel.send(MessageKind.ASK, 0, List.of(1, "x".repeat(5 << 20)), pipe))
        .isInstanceOf(LimitExceededException.class)
        .hasMessageContaining("4 MiB");
    channel.send(MessageKind.DONE, 0, List.of(), pipe);
    channel.flush();
    assertThat(pipe.written()).isEqualTo(MemoryPipe.encode(MessageKind.DONE, 0, List.of()));
  }

  @Test
  void damagedMessagesAreRefusedOrSound() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      byte[] whole =
          MemoryPipe.encode(
              MessageKind.ASK,
              0,
              List.of(
                  VALUES.get(random.nextInt(VALUES.size())),
                  VALUES.get(random.nextInt(VALUES.size()))));
      byte[] body = Arrays.copyOfRange(whole, 4, whole.length);
      body[random.nextInt(body.length)] = (byte) random.nextInt(random.nextBoolean() ? 256 : 24);
      WireFuzzer.fuzzerTestOneInput(body);
    }
  }
}
