package hosts;

import java.util.List;

/** A shared type whose members may be of types that are not. */
public record Basket(Basket.Item first, List<Basket.Item> rest) {
  /** What it holds. */
  public interface Item {}

  /** An item that the jar does not have. */
  public record Hidden(int number) implements Item {}
}
