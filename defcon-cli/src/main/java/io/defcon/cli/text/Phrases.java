package io.defcon.cli.text;

import io.defcon.formats.files.BadFileException;
import io.defcon.host.UnitException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Pieces of messages. */
public final class Phrases {
  private static final int MAX_QUOTED = 80;
  private static final int MAX_LISTED = 20;
  private static final int MAX_FRAMES = 5;

  private Phrases() {}

  /** Whether a terminal or an editor might act on the character. */
  public static boolean isControl(int c) {
    int type = Character.getType(c);
    return type == Character.CONTROL
        || type == Character.FORMAT
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR;
  }

  /** The start of a user's text, in quotes. */
  public static String quote(String text) {
    return "'" + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + "'";
  }

  /** Says that there is no such tag, unit or the like, and what there is. */
  public static String unknown(String kind, String wrong, Collection<String> known) {
    return "unknown " + kind + " " + quote(wrong) + "; " + suggest(wrong, known);
  }

  /** The nearest of the known words as a question, or else a list of them. */
  public static String suggest(String wrong, Collection<String> known) {
    return didYouMean(wrong, known)
        .orElseGet(
            () -> known.isEmpty() ? "there are none to choose from" : "choose from " + list(known));
  }

  /** The nearest of the known words as a question, if any is near. */
  public static Optional<String> didYouMean(String wrong, Collection<String> known) {
    String typed = wrong.toLowerCase(Locale.ROOT);
    return known.stream()
        .filter(word -> isNear(typed, word.toLowerCase(Locale.ROOT)))
        .min(Comparator.comparingInt(word -> distance(typed, word.toLowerCase(Locale.ROOT))))
        .map(word -> "did you mean " + quote(word) + "?");
  }

  /** A constant's name as users write it: DRAIN_TIME is drain-time. */
  public static String hyphenated(String name) {
    return name.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The first few, between commas. */
  public static String list(Collection<String> words) {
    return words.stream().limit(MAX_LISTED).collect(Collectors.joining(", "))
        + (words.size() > MAX_LISTED ? " and more" : "");
  }

  /** Whether a word differs from another by one letter, or by the order of its letters. */
  public static boolean isTypoOf(String typed, String word) {
    String lower = typed.toLowerCase(Locale.ROOT);
    return distance(lower, word) <= 1
        || Arrays.equals(lower.chars().sorted().toArray(), word.chars().sorted().toArray());
  }

  private static boolean isNear(String typed, String word) {
    int slack = Math.min(3, 1 + word.length() / 4);
    return word.endsWith("." + typed)
        || word.startsWith(typed + "-")
        || (Math.abs(typed.length() - word.length()) <= slack && distance(typed, word) <= slack);
  }

  /** The fewest letters to add, drop or change. */
  private static int distance(String from, String to) {
    return LevenshteinDistance.getDefaultInstance().apply(from, to);
  }

  /** Why a file could not be used, and what to do. */
  public static String reasonFor(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "there is no such file or folder; check the path";
    } else if (e instanceof AccessDeniedException) {
      return "permission is denied; check who may use it";
    } else if (e instanceof BadFileException bad) {
      return bad.getReason(); // It names a cure of its own.
    }
    return (e instanceof FileSystemException named && named.getReason() != null
            ? named.getReason()
            : e.getMessage())
        + "; check the path and the disk";
  }

  /** An exception, with the frames that are the unit's own. */
  public static String describe(Throwable thrown) {
    return String.valueOf(thrown instanceof UnitException ? thrown.getMessage() : thrown)
            .replaceFirst("\\.$", "")
        + Stream.of(thrown.getStackTrace())
            .filter(
                frame ->
                    !frame.getClassName().matches("(java|jdk|sun|io\\.defcon|com\\.lmax)\\..*"))
            .limit(MAX_FRAMES)
            .map(
                frame ->
                    ", at "
                        + frame.getClassName()
                        + "."
                        + frame.getMethodName()
                        + "("
                        + frame.getFileName()
                        + ":"
                        + frame.getLineNumber()
                        + ")")
            .collect(Collectors.joining());
  }
}
