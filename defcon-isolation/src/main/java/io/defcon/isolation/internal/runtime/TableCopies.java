package io.defcon.isolation.internal.runtime;

/**
 * The names of the sandbox's copies of the JDK's hash tables.
 *
 * <p>The JDK's own tables ask the JVM for identity hashes: of a key such as an array, and of any
 * two keys that collide. Those come from a generator that a thread's units share, so a table's
 * order would show how many other units had drawn. A unit gets copies that ask {@link Identities}.
 */
public final class TableCopies {
  /** The copies' helpers are in this package. A copy's name is this and then the original's. */
  public static final String PREFIX = "io.defcon.isolation.tables.";

  private TableCopies() {}

  /** Whether a class is a copy, or one of their helpers. */
  static boolean include(Class<?> type) {
    return type.getName().startsWith(PREFIX);
  }

  /** Text in which each copy has its original's name. */
  public static String withOriginalNames(String text) {
    return text.replace(PREFIX + "java.", "java.");
  }
}
