package io.defcon.formats.bytes;

import static io.defcon.formats.bytes.FixedReferences.TAGS;
import static io.defcon.formats.bytes.FixedReferences.decode;
import static io.defcon.formats.bytes.FixedReferences.encode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import hosts.Quote;
import io.defcon.Label;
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
import org.junit.jupiter.params.provider.MethodSource;

class ValueCodecTest {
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
              TAGS.get(1),
              Label.secret(TAGS.get(1), TAGS.get(2)).plusIntegrity(TAGS.get(3)),
              Privilege.ADD,
              RoundingMode.UP,
              new Quote("BAC", 1, Quote.Side.BUY, TAGS.get(1)),
              new hosts.Unshared("foreign"))
          .map(TransferAccess::freeze)
          .toList();

  @Test
  void everyKindOfValueArrivesEqualAndOfItsClass() throws IOException {
    List<Object> arrived = decode(encode(VALUES));
    assertThat(arrived).isEqualTo(VALUES);
    assertThat(arrived)
        .<Object>map(Object::getClass)
        .isEqualTo(VALUES.stream().map(Object::getClass).toList());
  }

  /** Nodes' records hold these bytes and outlive a release, so they must never change. */
  @Test
  void theBytesAreAsReleased() {
    assertThat(Arrays.hashCode(encode(VALUES))).isEqualTo(967505262);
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
    byte[] small = encode(List.of(doubled(60)));
    assertThat(small.length).isLessThan(400);
    assertThat(((List<?>) decode(small).get(0)).size()).isEqualTo(2);

    byte[] asKey = encode(List.of(TransferAccess.freeze(List.of(doubled(60)))));
    asKey[0] = ValueForm.SET.code();
    assertThatThrownBy(() -> decode(asKey)).hasMessageContaining("too long to hash");
  }

  static Stream<Arguments> excesses() {
    return Stream.of(
        Arguments.of("06feffffff0f", "longer than its message"),
        Arguments.of("0b02".repeat(10_000), "too deep"),
        Arguments.of("01".repeat(100_000), "too large"),
        Arguments.of("03" + "ff".repeat(10) + "00", "malformed"));
  }

  @ParameterizedTest(name = "{index} {1}")
  @MethodSource("excesses")
  void whatIsPastABoundIsRefused(String hex, String reason) {
    assertThatThrownBy(() -> decode(HexFormat.of().parseHex(hex)))
        .isInstanceOf(WireException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void aRecordIsBuiltOnlyIfItIsSharedAndItsConstructorAgrees() throws IOException {
    String valid =
        new String(
            encode(List.of(new Quote("A", 1, Quote.Side.BUY, ""))), StandardCharsets.ISO_8859_1);
    for (String changed :
        List.of(valid.replace("\3\2", "\3\1"), valid.replaceFirst("Quote", "Other"))) {
      assertThatThrownBy(() -> decode(changed.getBytes(StandardCharsets.ISO_8859_1)))
          .isInstanceOf(WireException.class);
    }
  }

  @Test
  void aBlockHoldsTheSameBytesAsAMessage() throws IOException {
    ValueBlocks.Writer writer = new ValueBlocks.Writer();
    for (Object value : VALUES) {
      ByteWriter out = new ByteWriter();
      assertThat(writer.write(value, new FixedReferences(), out, 1_000)).isTrue();
      assertThat(out.toArray()).isEqualTo(new ByteWriter().block(encode(List.of(value))).toArray());
      assertThat(
              new ValueBlocks.Reader(new ByteReader(out.toArray()), new FixedReferences()).read())
          .isEqualTo(value);
    }
  }

  @Test
  void aBlockThatCannotBeReadCostsNoOther() throws IOException {
    byte[] cutShort = Arrays.copyOf(encode(List.of(1.5)), 4);
    ByteWriter out = new ByteWriter().block(cutShort).block(encode(List.of("the next")));
    ValueBlocks.Reader reader =
        new ValueBlocks.Reader(new ByteReader(out.toArray()), ValueReferences.NONE);
    assertThatThrownBy(reader::read).isInstanceOf(WireException.class);
    assertThat(reader.read()).isEqualTo("the next");
  }

  @Test
  void damagedMessagesAreRefusedOrSound() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      byte[] body =
          encode(
              List.of(
                  VALUES.get(random.nextInt(VALUES.size())),
                  VALUES.get(random.nextInt(VALUES.size()))));

      body[random.nextInt(body.length)] = (byte) random.nextInt(random.nextBoolean() ? 256 : 24);
      ValueFuzzer.fuzzerTestOneInput(body);
    }
  }
}
