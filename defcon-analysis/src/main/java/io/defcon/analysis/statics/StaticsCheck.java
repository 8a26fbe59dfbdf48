package io.defcon.analysis.statics;

import io.defcon.analysis.jdk.HeapReader;
import io.defcon.analysis.jdk.JavaBase;
import io.defcon.analysis.rules.Rules;
import io.defcon.analysis.rules.Verb;
import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.policy.Verdicts;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/**
 * Tests a verdict file against the running JDK, without the call graph: it calls all that the file
 * allows, and looks for static state that has changed. It needs a JVM that has done little else.
 */
public final class StaticsCheck {
  /**
   * The libraries, with their inner workings, but not those of the JVM or of its access to the
   * system.
   */
  private static final Pattern WATCHED =
      Pattern.compile(
          "(java/(lang|io|nio|nio/charset)|jdk/internal/(math|util|util/\\w+))/[^/]+"
              + "|(java/(math|text|time|util)|sun/(text|util|nio/cs)|jdk/internal/icu)/.*");

  /**
   * What was found.
   *
   * @param summary how much was tried
   * @param faults a line for each
   */
  public record Result(String summary, List<String> faults) {}

  private final Verdicts verdicts;
  private final Rules rules;
  private final JavaBase base;

  /** Makes one for a single run. */
  public StaticsCheck(JavaBase base, Verdicts verdicts, Rules rules) {
    this.base = base;
    this.verdicts = verdicts;
    this.rules = rules;
  }

  /** Runs it. */
  public Result run() throws ReflectiveOperationException {
    HeapReader.open();
    List<String> faults = new ArrayList<>();
    List<Class<?>> watched = new ArrayList<>();
    for (ClassNode type : base.pool().ownClasses()) {
      if (WATCHED.matcher(type.name).matches()) {
        watched.add(Class.forName(type.name.replace('/', '.'), false, null));
      }
    }
    AllowedCalls calls = new AllowedCalls(verdicts.classes(), this::isCalledAsItIs);
    for (String name : verdicts.reachable()) {
      if (base.pool().isOwn(name.replace('.', '/'))) {
        Class.forName(name, true, null);
      }
    }
    List<Class<?>> uninitialised = new ArrayList<>(watched);
    uninitialised.removeIf(
        type ->
            HeapReader.isInitialised(type)
                || !JavaBase.hasInitialiser(base.type(Type.getInternalName(type))));
    List<Field> statics =
        watched.stream()
            .filter(type -> !uninitialised.contains(type))
            .flatMap(type -> Stream.of(type.getDeclaredFields()))
            .filter(field -> Modifier.isStatic(field.getModifiers()))
            .toList();

    Map<Member, Boolean> excused = new HashMap<>();
    StaticState before =
        new StaticState(statics, field -> excused.computeIfAbsent(field, this::mayChange));
    uninitialised.removeIf(
        HeapReader::isInitialised); // Reading a field initialises the superclasses.
    int returned = calls.run();
    calls
        .parallel()
        .forEach(member -> faults.add(member + " gave a parallel stream; deny or guard it"));
    before
        .changes()
        .forEach(
            (root, what) ->
                faults.add(root + " has changed (" + what + "), and no rule says that it may"));
    uninitialised.stream()
        .filter(HeapReader::isInitialised)
        .forEach(
            type ->
                faults.add(
                    type.getName()
                        + " was initialised by an allowed call; add it to an 'initialise' rule"));
    return new Result(
        String.format(
            Locale.ROOT,
            "Called %,d members, of which %,d returned normally, and compared %,d values under %,d static fields.",
            calls.size(),
            returned,
            before.size(),
            statics.size()),
        faults);
  }

  /** A guard calls the member too, once it has checked the arguments. */
  private boolean isCalledAsItIs(Member member) {
    Verdict verdict = verdicts.find(member);
    return verdict != null
        && (verdict.kind() == Verdict.Kind.ALLOW
            || (verdict.kind() == Verdict.Kind.INTERCEPT
                && rules.say(Verb.GUARD, member)
                && !member.owner().endsWith("StreamSupport")));
  }

  private boolean mayChange(Member field) {
    return rules.mention(Verb.CACHE, field) || rules.say(Verb.FILLED, field);
  }
}
