package io.defcon;

import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.testing.RuntimeTest;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterTest extends RuntimeTest {
  record Quote(String venue, double bid) {}

  /** T, F or U (unknown) for one event, found by subscribing with the filter and its opposite. */
  private char truth(Filter filter) {
    List<Event> yes = watch(Label.PUBLIC, filter);
    List<Event> no = watch(Label.PUBLIC, Filter.not(filter));
    send(
        e ->
            e.addPart("s", "it's")
                .addPart("n", 7)
                .addPart("d", 13.8)
                .addPart("dec", new BigDecimal("13.80"))
                .addPart("c", 'B')
                .addPart("yes", true)
                .addPart("two", 1)
                .addPart("two", 100)
                .addPart("pct", "50%_x")
                .addPart("f", (Object) 0.1f)
                .addPart("nan", Double.NaN)
                .addPart("inf", Double.POSITIVE_INFINITY)
                .addPart("tag", red)
                .addPart("m", Map.of("k", Map.of("j", 5), "q", new Quote("X", 1.5)))
                .addPart("a.b", 1)
                .addPart("odd name", 2)
                .addPart("list", List.of(1L, 2L))
                .addPart("emoji", "a\uD83D\uDE00b")
                .addSecretPart("hidden", 1, red)
                .addSecretPart("n", 8, red));
    assertThat(yes.size() + no.size()).isLessThan(2);
    return !yes.isEmpty() ? 'T' : !no.isEmpty() ? 'F' : 'U';
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "T s = 'it''s'",
        "F s <> 'it''s'",
        "T n = 7",
        "T 7.0 = n",
        "T n > 6 and n < 8",
        "T 8 > n",
        "T n >= 7 AND n <= 7",
        "F n = 8",
        "T d = 13.80",
        "T dec = 13.8",
        "T d = dec",
        "T f = 0.1",
        "T c = 'B'",
        "T c LIKE '_'",
        "T yes",
        "T yes = TRUE",
        "F yes = false",
        "T n = 0x7",
        "T n = 07L",
        "T n + 1 = 010",
        "T n = 7.",
        "T n = .7e1",
        "T n = 70E-1f",
        "T inf > 1e400",
        "F nan = nan",
        "F nan <> 1",
        "U missing = 1",
        "U missing <> 1",
        "U hidden = 1",
        "U missing",
        "U missing + 1 = 2",
        "U missing IN ('a')",
        "U missing NOT IN ('a')",
        "U missing LIKE '%'",
        "U missing NOT LIKE 'a'",
        "U missing BETWEEN 1 AND 2",
        "U missing NOT BETWEEN 1 AND 2",
        "T missing = 1 OR n = 7",
        "U missing = 1 OR n = 1",
        "F missing = 1 AND n = 1",
        "U missing = 1 AND n = 7",
        "T missing IS NULL",
        "T hidden IS NULL",
        "F n IS NULL",
        "T n IS NOT NULL",
        "F m.none IS NOT NULL",
        "F s = 1",
        "F s <> 1",
        "F n = '7'",
        "F n <> '7'",
        "F s > 1",
        "F s + 1 = 2",
        "F n LIKE '7'",
        "F n",
        "F tag = 'x'",
        "T two = 1 AND two = 100",
        "T two <> 1",
        "F two = 2",
        "F two BETWEEN 10 AND 20",
        "T two * 2 = 200",
        "T two > n AND two < n",
        "F two - two = 99",
        "T n + 1 * 2 = 9",
        "T (n + 1) * 2 = 16",
        "T n - 2 - 1 = 4",
        "T n / 2 = 3.5",
        "T -n = -7",
        "T - -n = +7",
        "T f + 0.2 = 0.3",
        "U n / 0 = 1",
        "T n BETWEEN 7 AND 8",
        "F n NOT BETWEEN 7 AND 8",
        "T n NOT BETWEEN 1 AND 3 + 3",
        "F n BETWEEN 8 AND missing",
        "T n BETWEEN 1 AND 9 AND yes",
        "T s IN ('a', 'it''s')",
        "F s NOT IN ('it''s')",
        "T n IN (-1, 7.0)",
        "F n IN ('7')",
        "T s LIKE 'it%'",
        "T s LIKE '%'",
        "T s LIKE '_t_s'",
        "F s LIKE 'i'",
        "F s LIKE 'IT%'",
        "F s LIKE ''",
        "T s NOT LIKE '.*'",
        "T s LIKE '%%t%s%'",
        "T pct LIKE '50!%!_x' ESCAPE '!'",
        "F s LIKE 'it!%' ESCAPE '!'",
        "T emoji LIKE 'a_b'",
        "T m.k.j = 5",
        "T m.q.venue = 'X'",
        "T m.q.bid * 2 = 3",
        "U m.k.j.x = 5",
        "U m.q.none = 1",
        "T a.b = 1",
        "T \"odd name\" = 2",
        "T n = 1 AND n = 2 OR n = 7",
        "F NOT n = 7 AND yes",
        "T NOT (n = 7 AND NOT yes)",
        "T (n > 1) = TRUE",
        "T TRUE",
        "F FALSE",
        "U N = 7"
      })
  void aSelectorMeansWhatSqlSays(String example) {
    Filter filter = Filter.parse(example.substring(2));
    assertThat(truth(filter)).isEqualTo(example.charAt(0));
    assertThat(truth(Filter.parse(filter.toString())))
        .as("printed as %s", filter)
        .isEqualTo(example.charAt(0));
  }

  @Test
  void builtFiltersMeanTheSame() {
    assertThat(
            List.of(
                Filter.eq("n", 7.0),
                Filter.eq("d", new BigDecimal("13.800")),
                Filter.eq("c", "B"),
                Filter.eq("tag", red),
                Filter.ne("tag", blue),
                Filter.in("n", 1, BigInteger.valueOf(7)),
                Filter.in("c", Set.of('B')),
                Filter.gt("n", 6),
                Filter.ge("n", 7),
                Filter.lt("m.k.j", 5.5),
                Filter.le("dec", 13.8),
                Filter.exists("m.q"),
                Filter.eq("list", List.of(1L, 2L)),
                Filter.eq("m.q", new Quote("X", 1.5)),
                Filter.any(),
                Filter.eq("x", 1).or(Filter.exists("n"))))
        .allSatisfy(filter -> assertThat(truth(filter)).isEqualTo('T'));
    assertThat(
            List.of(
                Filter.ne("n", "7"),
                Filter.gt("n", 7),
                Filter.exists("hidden"),
                Filter.in("n"),
                Filter.exists("n").and(Filter.eq("n", 8))))
        .allSatisfy(filter -> assertThat(truth(filter)).isEqualTo('F'));
  }

  @Test
  void anEventWithNoVisiblePartMatchesNothing() {
    List<Event> events = watch(Label.PUBLIC, Filter.parse("x IS NULL"));
    send(Label.secret(red), e -> e.addPart("p", 1));
    assertThat(events).isEmpty();
    send("public");
    assertThat(events).hasSize(1);
  }

  @Test
  void askingForAnEndorsementNarrowsMatchingAndWhatTheHandleShows() {
    deploy(
        unit(
            c ->
                c.subscribe(type("tick"), OPTIONS.endorsedBy(green), e -> seen.add(e.toString()))));
    send("tick");
    send(Label.endorsed(green), e -> e.addPart("type", "tick").addPart(Label.PUBLIC, "decoy", 1));
    assertThat(seen).containsExactly("Event{type=tick}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "`` | 1 | the selector ends",
        "a = | 4 | the selector ends",
        "a = 'x | 5 | never closed",
        "a == 1 | 3 | write =",
        "a != 1 | 3 | <>",
        "a = 1 && b | 7 | AND",
        "a = 1 b | 7 | expected an operator",
        "(a = 1 | 7 | ')'",
        "a = NULL | 5 | IS NULL",
        "a > 'x' | 5 | expected a number",
        "a + 1 | 1 | not a condition",
        "a AND 5 | 7 | not a condition",
        "a IN () | 7 | a constant",
        "a IN (b) | 7 | constants",
        "a NOT 1 | 7 | BETWEEN, IN or LIKE",
        "a LIKE b | 8 | pattern",
        "a LIKE 'x' ESCAPE 'ab' | 19 | one character",
        "a LIKE 'x!' ESCAPE '!' | 8 | escape",
        "1 IS NULL | 1 | name",
        "a BETWEEN 1 OR 2 | 13 | 'AND'",
        "a. = 1 | 3 | after the dot",
        "a = 1x | 5 | not a number",
        "a = 09 | 5 | octal",
        "a = 1e99999999999 | 5 | range",
        "a = # | 5 | unexpected"
      })
  void aMistakeIsReportedAtItsColumn(String selector, int column, String hint) {
    assertThatThrownBy(() -> Filter.parse(selector))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("column " + column + ":")
        .hasMessageContaining(hint)
        .hasMessageEndingWith("\n  " + " ".repeat(column - 1) + "^");
  }

  @Test
  void aMistakeOnALaterLineGivesTheLine() {
    assertThatThrownBy(() -> Filter.parse("a = 1\nAND b = ?"))
        .hasMessageContaining("line 2, column 9");
  }

  @Test
  void sizeAndNestingAreCappedButLongChainsAreNotDeep() {
    for (String prefix : List.of("(", "NOT ", "- ")) {
      assertThatThrownBy(() -> Filter.parse(prefix.repeat(10_000) + "a"))
          .hasMessageContaining("64 levels");
    }
    assertThatThrownBy(() -> Filter.parse("a".repeat(65_537)))
        .hasMessageContaining("65536 characters");
    assertThatThrownBy(() -> Filter.parse("a" + " OR a".repeat(10_000)))
        .hasMessageContaining("10000 terms");
    assertThatThrownBy(() -> Filter.parse("a LIKE '" + "_".repeat(4_097) + "'"))
        .hasMessageContaining("4096");
    assertThatThrownBy(() -> Stream.iterate(Filter.any(), Filter::not).skip(64).findFirst())
        .hasMessageContaining("64 levels");
    assertThatThrownBy(() -> Stream.iterate(Filter.any(), f -> f.and(f)).skip(14).findFirst())
        .hasMessageContaining("10000 terms");

    assertThat(truth(Filter.parse("n" + " + 1".repeat(5_000) + " = 5007"))).isEqualTo('T');
    assertThat(
            truth(
                IntStream.range(0, 2_000)
                    .mapToObj(i -> Filter.eq("n", i))
                    .reduce(Filter::or)
                    .orElseThrow()))
        .isEqualTo('T');
  }

  @Test
  void likeDoesNotBacktrack() {
    List<Event> events = watch(Label.PUBLIC, Filter.parse("p LIKE '" + "%a".repeat(500) + "%b'"));
    send(e -> e.addPart("p", "a".repeat(200_000)));
    send(e -> e.addPart("p", "a".repeat(200_000) + "b"));
    send(e -> e.addPart("p", "a".repeat(499) + "b"));
    assertThat(events).hasSize(1);
  }

  @Test
  void anOptionThatWouldBeIgnoredIsRefused() {
    deploy(
        unit(
            c -> {
              for (SubscriptionOptions options :
                  List.of(OPTIONS.inline(), OPTIONS.conflatedBy("p"), OPTIONS.instancesFor(red))) {
                seen.add(catchThrowable(() -> c.subscribe(Filter.any(), options, e -> {})));
              }
            }));
    assertThat(seen).hasSize(3).hasOnlyElementsOfType(IllegalArgumentException.class);
  }

  @Test
  void anOperandThatWouldBeCostlyToCompareIsRefused() {
    Object doubling =
        Stream.iterate((Object) 1, x -> new FreezableList<>(List.of(x, x)))
            .skip(50)
            .findFirst()
            .orElseThrow();
    assertThatThrownBy(() -> Filter.eq("p", doubling)).hasMessageContaining("10000 terms");
  }
}
