package io.defcon.isolation.internal.verify;

import java.util.List;

/** The JDK's hash tables that units may name. Each has a copy, which takes its place. */
public final class HashTables {
  /** By internal name. */
  public static final List<String> ALL =
      List.of(
          "java/util/HashMap",
          "java/util/LinkedHashMap",
          "java/util/HashSet",
          "java/util/LinkedHashSet",
          "java/util/Hashtable",
          "java/util/Properties", // It is denied, but a library may name it as a Hashtable.
          "java/util/IdentityHashMap",
          "java/util/concurrent/ConcurrentHashMap");

  private HashTables() {}

  /** Whether an internal name is that of one, or of a class nested in one. */
  public static boolean include(String name) {
    int nested = name.indexOf('$');
    return ALL.contains(nested < 0 ? name : name.substring(0, nested));
  }
}
