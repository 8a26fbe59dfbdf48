package io.defcon.isolation.internal.runtime;

import static java.util.Objects.requireNonNull;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One instance's identity hashes and interned strings. The JVM draws its hashes from a generator
 * that a thread's units share, and has one pool of strings for all.
 */
public final class Identities {
  /** The loader of a jar. */
  public interface Owner {
    /** The jar's literal with this text, or null. */
    @Nullable String literal(String text);
  }

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object object, @Nullable ReferenceQueue<Object> queue) {
      super(object, queue);
      hash = System.identityHashCode(object);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object own = get();
      return this == other || (other instanceof Key key && own != null && key.refersTo(own));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  private final SplittableRandom random;
  private final Map<Key, Integer> hashes = new HashMap<>();
  private final ReferenceQueue<Object> gone = new ReferenceQueue<>();
  final Map<String, String> interned = new HashMap<>();

  Identities(long seed) {
    random = new SplittableRandom(seed);
  }

  /** A new identity hash, which like the JVM's is above zero. */
  public static int next() {
    return UnitServices.identities().random.nextInt(1, Integer.MAX_VALUE);
  }

  /** What stands in for {@link System#identityHashCode}. */
  public static int identityHash(@Nullable Object object) {
    if (object == null) {
      return 0;
    } else if (object instanceof Enum<?> constant) {
      return constant.name().hashCode() & Integer.MAX_VALUE; // Instances share constants.
    }
    return object instanceof OwnIdentityHash own
        ? own.sandboxIdentityHash()
        : UnitServices.identities().remembered(object);
  }

  /** After {@link Object#clone}, which copies the field that holds the hash. */
  public static Object cloned(Object copy) {
    if (copy instanceof OwnIdentityHash own) {
      own.sandboxForgetHash();
    }
    return copy;
  }

  /** What stands in for {@link String#intern}. */
  public static String intern(String text) {
    String literal =
        UnitServices.current().loader instanceof Owner jar
            ? jar.literal(requireNonNull(text))
            : null;
    return literal != null
        ? literal
        : UnitServices.identities().interned.computeIfAbsent(text, first -> first);
  }

  private int remembered(Object object) {
    for (Reference<?> key = gone.poll(); key != null; key = gone.poll()) {
      hashes.remove(key);
    }
    return hashes.computeIfAbsent(new Key(object, gone), key -> next());
  }
}
