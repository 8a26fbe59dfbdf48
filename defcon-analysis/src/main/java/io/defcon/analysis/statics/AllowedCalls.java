package io.defcon.analysis.statics;

import io.defcon.analysis.jdk.HeapReader;
import io.defcon.isolation.internal.policy.Member;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.BaseStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * Calls every member that a verdict file allows, by reflection, on what earlier calls have
 * returned.
 */
final class AllowedCalls {
  private static final int ROUNDS = 3;
  private static final int TRIES = 24;

  private final List<java.lang.reflect.Member> members = new ArrayList<>();
  private final Set<java.lang.reflect.Member> returned = new HashSet<>();
  private final SortedSet<String> parallel = new TreeSet<>();
  private final SampleValues samples = new SampleValues();
  private final SplittableRandom random = new SplittableRandom(1);

  /** Takes what says whether a member is to be called. */
  AllowedCalls(Collection<String> classes, Predicate<Member> usable) throws ClassNotFoundException {
    for (String name : classes) {
      Class<?> type = Class.forName(name.replace('/', '.'), false, null);
      Stream.of(type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
          .<java.lang.reflect.Member>flatMap(Stream::of)
          .filter(
              member ->
                  Modifier.isPublic(member.getModifiers()) && usable.test(describe(name, member)))
          .sorted(Comparator.comparing(Object::toString))
          .forEach(members::add);
    }
    members.forEach(member -> ((AccessibleObject) member).setAccessible(true));
  }

  private static Member describe(String owner, java.lang.reflect.Member member) {
    if (member instanceof Method method) {
      return new Member(owner, method.getName(), Type.getMethodDescriptor(method));
    }
    return member instanceof Constructor<?> constructor
        ? new Member(owner, "<init>", Type.getConstructorDescriptor(constructor))
        : HeapReader.member((Field) member);
  }

  int size() {
    return members.size();
  }

  /**
   * The members that have returned a parallel stream, which the call graph cannot tell from others.
   */
  SortedSet<String> parallel() {
    return parallel;
  }

  /** Returns how many of the members returned normally at least once. */
  int run() {
    for (int round = 0; round < ROUNDS; round++) {
      members.forEach(this::exercise);
      samples.refresh();
    }
    return returned.size();
  }

  private void exercise(java.lang.reflect.Member member) {
    List<List<Callable<?>>> choices = new ArrayList<>();
    boolean needsReceiver =
        !Modifier.isStatic(member.getModifiers()) && !(member instanceof Constructor);
    choices.add(needsReceiver ? samples.of(member.getDeclaringClass()) : List.of(() -> null));
    if (member instanceof Executable code) {
      Stream.of(code.getParameterTypes()).map(samples::of).forEach(choices::add);
    }
    long ways = choices.stream().mapToLong(List::size).reduce(1, (a, b) -> Math.min(TRIES, a * b));
    for (int i = 0; i < ways; i++) {
      List<Callable<?>> chosen = new ArrayList<>();
      for (List<Callable<?>> all : choices) {
        // Where there is one choice to make, each option gets its turn.
        chosen.add(all.get(all.size() == ways ? i : random.nextInt(all.size())));
      }
      Callable<?> call = () -> invoke(member, chosen);
      Object result = attempt(member, call);
      if (result instanceof BaseStream<?, ?> stream && stream.isParallel()) {
        parallel.add(member.toString());
      } else if (result != null) {
        samples.add(result, call);
      }
    }
  }

  private @Nullable Object attempt(java.lang.reflect.Member member, Callable<?> call) {
    try {
      Object result = call.call();
      returned.add(member);
      return result;
    } catch (Exception unsuitableArguments) {
      return null;
    }
  }

  private static @Nullable Object invoke(java.lang.reflect.Member member, List<Callable<?>> chosen)
      throws Exception {
    Object receiver = chosen.get(0).call();
    @Nullable Object[] arguments = new Object[chosen.size() - 1];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = chosen.get(i + 1).call();
    }
    if (member instanceof Method method) {
      return method.invoke(receiver, arguments);
    }
    return member instanceof Constructor<?> constructor
        ? constructor.newInstance(arguments)
        : ((Field) member).get(receiver);
  }
}
