package io.defcon.isolation.internal.runtime;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what a record of the host's holds, as its generated methods would. */
final class RecordValues {
  /** The field is null if its module keeps it closed. */
  private record Component(@Nullable Field field, Method accessor) {
    @Nullable Object read(Record record) {
      try {
        return field != null ? field.get(record) : accessor.invoke(record);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("A record's components cannot be read. Make it public.", e);
      }
    }
  }

  private static final ClassValue<List<Component>> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected List<Component> computeValue(Class<?> type) {
          List<Component> all = new ArrayList<>();
          for (RecordComponent component : type.getRecordComponents()) {
            all.add(new Component(openField(type, component.getName()), component.getAccessor()));
          }
          return all;
        }
      };

  private RecordValues() {}

  private static @Nullable Field openField(Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      return field.trySetAccessible() ? field : null;
    } catch (NoSuchFieldException e) {
      return null;
    }
  }

  static List<@Nullable Object> of(Record record) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Component component : COMPONENTS.get(record.getClass())) {
      values.add(component.read(record));
    }
    return values;
  }

  static String text(Record record, Function<@Nullable Object, String> print) {
    StringJoiner text = new StringJoiner(", ", record.getClass().getSimpleName() + "[", "]");
    for (Component component : COMPONENTS.get(record.getClass())) {
      text.add(component.accessor.getName() + "=" + print.apply(component.read(record)));
    }
    return text.toString();
  }
}
