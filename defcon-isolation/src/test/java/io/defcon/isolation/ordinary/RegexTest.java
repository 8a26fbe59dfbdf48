package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class RegexTest extends Feature {
  @Test
  void matchingReplacingAndSplittingWork() throws Exception {
    assertUnchanged(
        "",
        """
        var pattern = java.util.regex.Pattern.compile("(?<symbol>[A-Z]+)=(\\\\d+)");
        var match = pattern.matcher("BAC=13, AIG=47");
        while (match.find()) say(match.group("symbol"), match.start(2), match.toMatchResult().group(), match);
        say(match.reset().results().count(), match.replaceAll(found -> found.group(2)), pattern.split("xA=1y"), pattern.asPredicate().test("B=2"));
        say("a1b22".replaceAll("\\\\d+", "<$0>"), "aXb".replaceFirst("(?i)x", ""), "a, b,,".split(",\\\\s*"), "a|b".split("\\\\|", -1), "abc".matches("\\\\p{L}+"));
        say(new Scanner("12 x").nextInt(), new StringTokenizer("a b").countTokens(), tried(() -> "a".matches("(")));
        """);
  }

  @Test
  void anOverflowOnALongTextCanBeCaughtAndTheAdvisedFormsHaveNone() throws Exception {
    assertUnchanged(
        "",
        """
        String text = "ab".repeat(200_000);
        try { text.matches("(a|b)*"); } catch (StackOverflowError e) { say("matches"); }
        try { java.util.regex.Pattern.compile("(?i)(A|b)+c").asPredicate().test(text); } catch (StackOverflowError e) { say("predicate"); }
        say(text.matches("[ab]*"), text.matches("(a|b)*+"));
        """);
  }
}
