package io.defcon.analysis.statics;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.DayOfWeek;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ways to make arguments and receivers. Each use gets a new object. */
final class SampleValues {
  private static final int PER_CLASS = 3;
  private static final int STREAM_LENGTH = 3;

  /** Strings that between them get past most parsers and look-ups. */
  private static final List<String> TEXTS =
      List.of(
          "12",
          "UTF-8",
          "Europe/Paris",
          "fr-CA",
          "EUR",
          "#,##0.00",
          "yyyy MMM EEEE a zzzz G",
          "%,.2f %tB",
          "2013-10-08",
          "2013-10-08T13:30:00Z",
          "13:30",
          "PT1S",
          "+01:15",
          "(a|\u00e9)+\\X\\p{IsGreek}?",
          "{0,number}",
          "Shift_JIS",
          "\u0130\u03a3");

  private record Recipe(Class<?> type, Callable<?> maker) {}

  private final List<Recipe> recipes = new ArrayList<>();
  private final Map<Class<?>, Integer> counts = new HashMap<>();
  private final Map<Class<?>, List<Callable<?>>> byType = new HashMap<>();

  SampleValues() {
    Stream.<Object>concat(
            TEXTS.stream(),
            Stream.of(
                1,
                2,
                0,
                7,
                2013,
                3L,
                1L,
                1_381_239_000L,
                0.5,
                13.8,
                0.5f,
                'a',
                '\u00e9',
                true,
                false,
                (byte) 1,
                (short) 2,
                Locale.US,
                Locale.FRANCE,
                Locale.JAPAN,
                Locale.forLanguageTag("th-TH-u-ca-buddhist"),
                ZoneId.of("America/New_York"),
                DayOfWeek.class))
        .forEach(value -> recipes.add(new Recipe(value.getClass(), () -> value)));
    // A proxy's first call of a default method changes statics. No allowed call is to blame.
    Object unused = ((IntPredicate) function(IntPredicate.class)).negate();
    recipes.add(new Recipe(ArrayList.class, () -> new ArrayList<>(List.of("b", "a"))));
    recipes.add(new Recipe(HashMap.class, () -> new HashMap<>(Map.of("k", "v"))));
  }

  /** Keeps a way to make an object, if there are few of its class so far. */
  void add(Object example, Callable<?> maker) {
    if (counts.merge(example.getClass(), 1, Integer::sum) <= PER_CLASS
        && !(example instanceof Number
            && example.getClass().getPackageName().equals("java.lang"))) {
      recipes.add(new Recipe(example.getClass(), () -> finite(maker.call())));
    }
  }

  /** Makes what has been added since the last call available. */
  void refresh() {
    byType.clear();
  }

  /** The ways to make an object of a type. */
  List<Callable<?>> of(Class<?> type) {
    List<Callable<?>> known = byType.get(type);
    if (known == null) {
      known = find(type);
      byType.put(type, known);
    }
    return known;
  }

  private List<Callable<?>> find(Class<?> type) {
    if (type.isArray()) {
      return of(type.getComponentType()).stream()
          .limit(PER_CLASS)
          .<Callable<?>>map(element -> () -> filled(type, element))
          .toList();
    } else if (type.getPackageName().equals("java.util.function")) {
      return List.of(() -> function(type));
    }
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    return recipes.stream()
        .filter(recipe -> boxed.isAssignableFrom(recipe.type))
        .<Callable<?>>map(Recipe::maker)
        .toList();
  }

  private static Object filled(Class<?> type, Callable<?> element) throws Exception {
    Object array = java.lang.reflect.Array.newInstance(type.getComponentType(), Long.BYTES);
    for (int i = 0; i < Long.BYTES; i++) {
      java.lang.reflect.Array.set(array, i, element.call());
    }
    return array;
  }

  /** One that answers zero, false or its first argument. */
  private static Object function(Class<?> type) {
    return Proxy.newProxyInstance(
        SampleValues.class.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          Class<?> result = method.getReturnType();
          if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
          } else if (result.isPrimitive() && result != void.class) {
            return java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(result, 1), 0);
          }
          return arguments == null ? "1" : arguments[0];
        });
  }

  private static @Nullable Object finite(@Nullable Object made) {
    if (made instanceof Stream<?> stream) {
      return stream.limit(STREAM_LENGTH);
    } else if (made instanceof IntStream stream) {
      return stream.limit(STREAM_LENGTH);
    } else if (made instanceof LongStream stream) {
      return stream.limit(STREAM_LENGTH);
    }
    return made instanceof DoubleStream stream ? stream.limit(STREAM_LENGTH) : made;
  }
}
