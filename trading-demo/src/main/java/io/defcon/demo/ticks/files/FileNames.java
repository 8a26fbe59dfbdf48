package io.defcon.demo.ticks.files;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a file's name says of its contents. */
final class FileNames {
  private static final Pattern EXTENSIONS =
      Pattern.compile("(?i)(\\.(csv|tsv|psv|txt|dat|prn|asc|gz))+$");
  private static final Pattern WORD = Pattern.compile("[^-_ ()\\[\\],]+");
  private static final Pattern DATE =
      Pattern.compile("(?<!\\d)((?:19|20)\\d\\d)[-_.]?([01]\\d)[-_.]?([0-3]\\d)(?!\\d)");

  /** Dates, periods, and words for the kind of data or its source. */
  private static final Pattern NOT_A_SYMBOL =
      Pattern.compile(
          "(?i)[\\d.]+|[mhd]\\d+|\\d+(m|min|h|d)|d|dat|data|ascii|nt|copy|export|download|hist(ory|orical)?|daily|weekly|monthly|hourly|minute|intraday|eod|ohlcv?|(tick|trade|quote|price|bar|candle|stock)s?|(yahoo|google)(finance)?");

  private FileNames() {}

  /** The first run of words that could be a symbol, so that BTC-USD and BTC-EUR stay apart. */
  static String symbol(String name) {
    String stem = EXTENSIONS.matcher(name).replaceFirst("");
    List<MatchResult> run =
        WORD.matcher(stem)
            .results()
            .dropWhile(FileNames::isNoise)
            .takeWhile(word -> !isNoise(word))
            .toList();
    return run.isEmpty() ? stem : stem.substring(run.get(0).start(), run.get(run.size() - 1).end());
  }

  private static boolean isNoise(MatchResult word) {
    return NOT_A_SYMBOL.matcher(word.group()).matches();
  }

  /** The one date in the name, as ISO 8601. */
  static @Nullable String date(String name) {
    List<String> dates =
        DATE.matcher(name)
            .results()
            .map(date -> date.group(1) + "-" + date.group(2) + "-" + date.group(3))
            .toList();
    return dates.size() == 1 ? dates.get(0) : null;
  }
}
