package io.defcon.analysis.jdk;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.verify.ClassPool;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * The objects under one static field, in the running JDK. Only fields that are written once are
 * followed, so the result does not depend on what this JVM has done.
 */
public final class StaticObjects {
  private final JavaBase base;
  private final Predicate<Member> immutable;
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<String> types = new TreeSet<>();
  private final Set<String> lambdaHosts = new TreeSet<>();
  private @Nullable String change;

  /**
   * Takes it.
   *
   * @param asTable whether the field's own array is only looked up
   * @param immutable the classes, and the fields with all that they hold, that have been reviewed
   *     as immutable in effect
   */
  public StaticObjects(JavaBase base, Member field, boolean asTable, Predicate<Member> immutable) {
    this.base = base;
    this.immutable = immutable;
    if (!base.isWrittenOnce(field)) {
      change = "is reassigned";
    } else if (field.descriptor().length() > 1) {
      try {
        walk(HeapReader.read(field), asTable, false);
      } catch (ReflectiveOperationException | LinkageError e) {
        change = "cannot be inspected";
      }
    }
  }

  /** How it could change, as a phrase, or null if it is deeply constant. */
  public @Nullable String change() {
    return change;
  }

  /** The classes of the objects, and the interfaces of the lambdas. */
  public Set<String> types() {
    return types;
  }

  /** The classes that made those lambdas. */
  public Set<String> lambdaHosts() {
    return lambdaHosts;
  }

  /**
   * A review vouches for a class's own fields and arrays, and not for other objects that they hold.
   */
  private void walk(@Nullable Object object, boolean asTable, boolean vouched) {
    if (object == null || !seen.add(object)) {
      return;
    }
    Class<?> type = object.getClass();
    if (type.isArray()) {
      note(!asTable && !vouched && java.lang.reflect.Array.getLength(object) > 0, "holds an array");
      if (object instanceof Object[] elements) {
        Stream.of(elements).forEach(element -> walk(element, false, vouched));
      }
      return;
    }
    String name = type.getName().replace('.', '/');
    if (type.isHidden()) {
      lambdaHosts.add(name.replaceFirst("\\$\\$Lambda.*", ""));
      Stream.of(type.getInterfaces()).forEach(face -> types.add(face.getName().replace('.', '/')));
    } else if (base.pool().isOwn(name)) {
      types.add(name);
    } else {
      note(true, "holds a " + type.getName());
      return;
    }
    boolean reviewed = immutable.test(Fact.type(name));
    note(!reviewed && !type.isHidden() && hidesFields(type, name), "holds a " + type.getName());
    for (Field field : HeapReader.fields(type)) {
      Member member = HeapReader.member(field);
      boolean excused = reviewed || immutable.test(Fact.type(member.owner()));
      if (!excused && immutable.test(member)) {
        continue;
      }
      boolean fixed = type.isHidden() || base.isWrittenOnce(member);
      note(
          !fixed && !excused,
          "holds a " + type.getName() + ", whose " + field.getName() + " changes");
      if (fixed
          && !field.getType().isPrimitive()
          && !(object instanceof Class || object instanceof java.lang.ref.Reference)) {
        walk(HeapReader.read(field, object), false, excused);
      }
    }
  }

  private boolean hidesFields(Class<?> type, String name) {
    long declared =
        base.pool().superclasses(base.type(name)).stream()
            .flatMap(each -> each.fields.stream())
            .filter(field -> !ClassPool.has(field.access, Opcodes.ACC_STATIC))
            .count();
    return declared > HeapReader.fields(type).size();
  }

  private void note(boolean changes, String how) {
    if (changes && change == null) {
      change = how;
    }
  }
}
