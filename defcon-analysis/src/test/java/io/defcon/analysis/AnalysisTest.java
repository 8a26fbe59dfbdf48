package io.defcon.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.defcon.analysis.graph.Analysis;
import io.defcon.analysis.jdk.JavaBase;
import io.defcon.analysis.report.TargetCounts;
import io.defcon.analysis.report.VerdictDiff;
import io.defcon.analysis.report.VerdictExplanation;
import io.defcon.analysis.report.VerdictWriter;
import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.policy.Verdicts;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.Opcodes;

/** The analysis of the running JDK. It is made once, because it takes half a minute. */
@Tag("slow")
class AnalysisTest {
  private static JavaBase base;
  private static Analysis analysis;

  @BeforeAll
  static void analyse() throws IOException {
    base = new JavaBase();
    analysis = Analysis.of(base);
  }

  private static List<Verdict.Kind> kinds(String query) {
    return VerdictExplanation.find(base, query).stream()
        .map(
            member ->
                analysis.members().contains(member) ? analysis.kind(member) : Verdict.Kind.DENY)
        .toList();
  }

  private static String explain(String query) {
    return String.join(
        "\n", VerdictExplanation.of(analysis, VerdictExplanation.find(base, query).get(0)));
  }

  /** One new target under {@code String.format} would deny nearly all of these. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "java.lang.String#format",
        "java.lang.String#getBytes",
        "java.lang.Double#toString",
        "java.lang.Math#log",
        "java.lang.Enum#valueOf",
        "java.lang.StringBuilder#append",
        "java.math.BigDecimal#divide",
        "java.math.BigInteger#multiply",
        "java.text.DecimalFormat#<init>",
        "java.text.DecimalFormat#format",
        "java.text.DecimalFormat#parse",
        "java.text.NumberFormat#getInstance",
        "java.time.ZoneId#of",
        "java.time.ZonedDateTime#format",
        "java.time.format.DateTimeFormatter#ofPattern",
        "java.time.format.DateTimeFormatter#RFC_1123_DATE_TIME",
        "java.util.ArrayList#set",
        "java.util.HashMap#put",
        "java.util.TreeMap#merge",
        "java.util.EnumMap#<init>",
        "java.util.Arrays#sort",
        "java.util.Random#nextGaussian",
        "java.util.Base64#getEncoder",
        "java.util.regex.Pattern#compile",
        "java.util.stream.Stream#collect",
        "java.util.stream.Collectors#groupingBy",
        "java.nio.ByteBuffer#getLong",
        "java.util.concurrent.atomic.AtomicReference#compareAndSet"
      })
  void whatOrdinaryCodeNeedsIsAllowed(String member) {
    assertThat(kinds(member)).containsOnly(Verdict.Kind.ALLOW);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java.lang.Math#random",
        "java.lang.String#intern",
        "java.lang.System#out",
        "java.lang.Object#hashCode",
        "java.time.Instant#now()",
        "java.util.stream.StreamSupport#intStream"
      })
  void whatDiffersForEachUnitIsIntercepted(String member) {
    assertThat(kinds(member)).containsOnly(Verdict.Kind.INTERCEPT);
  }

  /** No rule names these, so the call graph alone must find them. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "java.util.Locale#setDefault",
        "java.util.TimeZone#setDefault",
        "java.lang.Integer#getInteger",
        "java.io.PrintStream#<init>(Ljava/lang/String;",
        "java.util.Formatter#<init>(Ljava/io/File;",
        "java.util.Scanner#<init>(Ljava/io/File;",
        "java.nio.ByteBuffer#allocateDirect",
        "java.util.concurrent.TimeUnit#sleep",
        "java.math.BigInteger#isProbablePrime",
        "java.time.Clock#tickSeconds"
      })
  void whatReachesATargetIsDeniedWithAPath(String query) {
    assertThat(VerdictExplanation.find(base, query))
        .allSatisfy(member -> assertThat(analysis.pathToTarget(member)).hasSizeGreaterThan(1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java.lang.Class#getClassLoader",
        "java.lang.ThreadGroup#getParent",
        "java.util.List#parallelStream",
        "java.lang.System#in"
      })
  void whatReachabilityCannotSeeIsDeniedToo(String member) {
    assertThat(kinds(member)).containsOnly(Verdict.Kind.DENY);
  }

  @Test
  void atLeastFourFifthsOfTheCandidatesAreUsable() {
    TargetCounts counts = new TargetCounts(analysis);
    assertThat(counts.usable()).isGreaterThanOrEqualTo(0.8);
    assertThat(counts.toString())
        .contains("all targets", "reachable", "heuristics", "reviewed", "intercepted");
  }

  @Test
  void everyKindOfVerdictIsExplained() {
    assertThat(explain("java.util.Locale#setDefault(Ljava/util/Locale;"))
        .contains("DENY", "Because it can", "    java.util.Locale.setDefault");
    assertThat(explain("java.lang.System#getenv"))
        .contains("DENY", "no candidate", "UnitContext.config");
    assertThat(explain("java.lang.Object#wait")).contains("DENY", "candidates.rules:", "monitors");
    assertThat(explain("java.lang.Math#random")).contains("INTERCEPT", "its own generator");
    assertThat(explain("java.lang.Math#abs(I")).contains("ALLOW", "no target");
    assertThat(explain("java.util.Arrays#copyOf([II"))
        .contains(
            "ALLOW", "reviewed.rules:", "java.util.Arrays.copyOf > java.lang.System.arraycopy");
  }

  @Test
  void theFileSaysWhatTheAnalysisDoes() {
    Verdicts written = Verdicts.parse("fresh", VerdictWriter.write(analysis));
    for (String type : analysis.classes()) {
      JavaBase.members(base.type(type))
          .filter(member -> base.is(member, Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED))
          .forEach(
              member ->
                  assertThat(Optional.ofNullable(written.find(member)).map(Verdict::kind))
                      .as(member.toString())
                      .isEqualTo(
                          Optional.of(member)
                              .filter(analysis.members()::contains)
                              .map(analysis::kind)));
    }
  }

  /** Another build may differ a little, which 'bin/analyse check' reports. */
  @Test
  void theShippedFileIsCurrentAndEveryRuleMatchesSomething() {
    Verdicts shipped = Verdicts.shipped(Runtime.version().feature()).orElseThrow();
    assumeTrue(
        shipped.isOfRunningBuild(), "this is the build of the JDK that the file was made on");
    assertThat(VerdictDiff.between(shipped, Verdicts.parse("fresh", VerdictWriter.write(analysis))))
        .isEmpty();
    assertThat(analysis.rules().unusedByAnalysis()).isEmpty();
  }
}
