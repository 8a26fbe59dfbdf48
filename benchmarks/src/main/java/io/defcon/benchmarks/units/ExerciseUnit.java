package io.defcon.benchmarks.units;

import io.defcon.Filter;
import io.defcon.FreezableList;
import io.defcon.LabelChange;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Repeats one operation as often as an event asks, and then answers. */
public final class ExerciseUnit implements Unit {
  private static final Pattern WORD = Pattern.compile("[A-Z]+");
  private static final BigDecimal PRICE = new BigDecimal("13.805");
  private static long counter;

  /** Kept, so that the JIT cannot leave the work out. */
  private @Nullable Object object;

  private long number;

  @Override
  public void start(UnitContext context) {
    Runnable operation = operation(context, context.config("operation", String.class));
    context.subscribe(
        Filter.exists("times"),
        request -> {
          for (long left = request.getLong("times"); left > 0; left--) {
            operation.run();
          }
          context.publish(context.createEvent().addPart("done", number + (object == null ? 0 : 1)));
        });
  }

  private Runnable operation(UnitContext context, String name) {
    Object own = new Object();
    return switch (name) {
      case "createTag" -> () -> object = context.createTag("order");
      case "changeLabel" -> changeLabel(context);
      case "freeze", "deepCopy" -> share(context, name.equals("freeze"));
      case "static" -> () -> counter++;
      case "random" -> () -> number += Math.random() < 0.5 ? 1 : 0;
      case "newRandom" -> () -> object = new Random();
      case "randomUuid" -> () -> object = UUID.randomUUID();
      case "currentTimeMillis" -> () -> number += System.currentTimeMillis();
      case "nanoTime" -> () -> number += System.nanoTime();
      case "now" -> () -> object = Instant.now();
      case "console" -> () -> object = System.out;
      case "stackTrace" -> () -> object = new Error().getStackTrace();
      case "intern" -> () -> object = name.intern();
      case "identityHash" -> () -> number += own.hashCode();
      case "lock" -> () -> lock(own);
      case "regex" -> () -> number += WORD.matcher("BAC").matches() ? 1 : 0;
      case "repeat" -> () -> object = name.repeat(3);
      case "setScale" -> () -> object = PRICE.setScale(2, RoundingMode.HALF_UP);
      case "range" -> () -> number += IntStream.range(0, 4).sum();
      case "encode" -> () -> object = StandardCharsets.UTF_8.encode(name);
      case "languageTag" -> () -> object = Locale.forLanguageTag("en-GB");
      default -> throw new IllegalArgumentException("No operation is called " + name + ".");
    };
  }

  private void lock(Object own) {
    synchronized (own) {
      number += counter;
    }
  }

  /** Adds a tag to an input label that has {@code size} others, and takes it out again. */
  private static Runnable changeLabel(UnitContext context) {
    IntStream.range(0, context.config("size", Integer.class))
        .forEach(i -> context.changeInLabel(LabelChange.ADD_SECRECY, context.createTag("open")));
    Tag tag = context.createTag("order");
    return () -> {
      context.changeInLabel(LabelChange.ADD_SECRECY, tag);
      context.changeInLabel(LabelChange.REMOVE_SECRECY, tag);
    };
  }

  /** Puts a list into an event. A frozen one is shared, and any other is copied. */
  private Runnable share(UnitContext context, boolean freezable) {
    List<Integer> plain =
        IntStream.range(0, context.config("size", Integer.class)).boxed().toList();
    List<Integer> list = freezable ? new FreezableList<>(plain) : plain;
    return () -> object = context.createEvent().addPart("list", list);
  }
}
