package io.defcon.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.defcon.FreezableBytes;
import io.defcon.formats.json.BadJsonException.Fault;
import io.defcon.formats.json.JsonValueReader.Nulls;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.CharBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What all dialects have in common. A backquote stands for a double quote. */
class JsonValuesTest {
  private static final JsonValueWriter.Dialect PLAIN =
      new JsonValueWriter.Dialect(null, 100, key -> key, (value, out) -> out.value("other"));

  private static Object read(String text, Nulls nulls) throws BadJsonException {
    CharBuffer chars = CharBuffer.wrap(text.replace('`', '"').toCharArray());
    try (JsonValueReader json =
        new JsonValueReader(new JsonValueReader.Dialect(nulls, 4, 20), chars, 2, 5)) {
      json.next();
      Object value = json.value();
      json.checkEnd();
      return value;
    }
  }

  private static String written(Object value) {
    return new String(PLAIN.write(value), UTF_8).replace('"', '`');
  }

  @Test
  void numbersAreExactBothWays() throws BadJsonException {
    String text = "[7,9223372036854775808,1.50,1E+400]";
    Object numbers = read(text, Nulls.REFUSED);

    assertThat(numbers)
        .isEqualTo(
            List.of(
                7L, BigInteger.ONE.shiftLeft(63), new BigDecimal("1.50"), new BigDecimal("1e400")));
    assertThat(written(numbers)).isEqualTo(text);
  }

  @Test
  void aNullIsLeftOutOrKeptAsTheDialectSays() throws BadJsonException {
    assertThat(read("{`a`:null}", Nulls.LEFT_OUT)).isEqualTo(Map.of());
    assertThat(read("{`a`:[null]}", Nulls.KEPT)).isEqualTo(Map.of("a", List.of(Nulls.KEPT)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {`a`:1                | KEPT     | SYNTAX          | ''
          /* */ 1               | KEPT     | SYNTAX          | ''
          {} {}                 | KEPT     | MORE_FOLLOWS    | ''
          {`abcde`:1}           | KEPT     | TOO_LONG        | ''
          123456789012345678901 | KEPT     | TOO_LONG        | ''
          [[[]]]                | KEPT     | TOO_DEEP        | /0/0
          [1,2,3,4,5,6]         | KEPT     | TOO_MANY_VALUES | /5
          {`a`:null,`a`:null}   | LEFT_OUT | REPEATED_KEY    | /a
          {`a`:[null]}          | LEFT_OUT | NULL            | /a/0
          {`a`:null}            | REFUSED  | NULL            | /a
          [1e1001]              | KEPT     | EXPONENT        | /0
          [1e99999999999]       | KEPT     | EXPONENT        | /0
          """)
  void aRefusalSaysWhatIsWrongAndWhere(String text, Nulls nulls, Fault fault, String pointer) {
    assertThatExceptionOfType(BadJsonException.class)
        .isThrownBy(() -> read(text, nulls))
        .withMessageNotContainingAny("Feature", "StreamRead", "Source")
        .extracting(e -> e.fault, e -> e.pointer)
        .containsExactly(fault, pointer);
  }

  @Test
  void whatJsonLacksIsGivenAForm() {
    assertThat(written(List.of(Double.NaN, new FreezableBytes(3), Map.of(1, true), 'c')))
        .isEqualTo("[`NaN`,`AAAA`,[[1,true]],`other`]");
  }

  @Test
  void listsThatShareTheirMembersEndAtTheSize() {
    Object value = 1L;
    for (int level = 0; level < 60; level++) {
      value = List.of(value, value);
    }
    Object endless = value;

    assertThatIOException()
        .isThrownBy(() -> new JsonValueWriter(PLAIN, 1_000).value(endless))
        .withMessage("It is over 1,000 bytes as JSON.");
  }
}
