package io.defcon.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChainedTableTest {
  private static final class Item extends ChainedTable.Entry {
    Item(Object key, long bits) {
      super(key, bits);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 1_000})
  void agreesWithAMapHoweverManyKeysCollide(int hashes) {
    Random random = new Random(hashes);
    ChainedTable<Item> table = new ChainedTable<>();
    Map<String, Item> model = new HashMap<>();
    for (int step = 0; step < 20_000; step++) {
      int number = random.nextInt(300);
      String key = "key" + number;
      Item found = table.get(key, number % hashes);
      assertThat(found).isSameAs(model.get(key));
      boolean filling = step / 2_500 % 2 == 0;
      if (found == null && filling) {
        model.put(key, table.add(new Item(key, number % hashes)));
      } else if (found != null && (!filling || random.nextBoolean())) {
        table.remove(model.remove(key));
      }
      assertThat(table.isEmpty()).isEqualTo(model.isEmpty());
      if (step % 500 == 0) {
        List<Item> all = new ArrayList<>();
        table.forEach(all::add);
        assertThat(all).containsExactlyInAnyOrderElementsOf(model.values());
      }
    }
  }
}
