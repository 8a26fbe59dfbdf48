package io.defcon.demo.host.books;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of a run; docs/trading-demo.md describes each figure. In a simulation, all but {@code
 * timing} is the same every time.
 */
public record DaySummary(
    int version,
    String mode,
    int nodes,
    int traders,
    long ticks,
    long republishedTicks,
    long signals,
    long entries,
    long exits,
    long orders,
    long cancels,
    long trades,
    long localFills,
    long exchangeFills,
    long warnings,
    long selfCrosses,
    long shareImbalance,
    BigDecimal cashImbalance,
    Result best,
    Result worst,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Strategy strategy,
    Rogue rogue,
    Timing timing) {
  /** The version of the JSON form. Later ones may add keys without changing it. */
  public static final int VERSION = 1;

  /** One trader's profit or loss, with open positions at the last price. */
  public record Result(String trader, BigDecimal pnl) {}

  /** How the user's strategy did. Rank 1 is the best P&amp;L of all traders. */
  public record Strategy(
      String unit,
      long orders,
      long fills,
      Map<String, Long> positions,
      BigDecimal pnl,
      long rank) {}

  /** What the rogue got and did, as the host counted it. */
  public record Rogue(
      long deliveries,
      long unaccounted,
      long ticks,
      long trades,
      long orders,
      long names,
      long signals,
      long instances,
      long forgeries,
      long forgeriesAccepted) {
    public Rogue withForgeriesAccepted(long accepted) {
      return new Rogue(
          deliveries,
          unaccounted,
          ticks,
          trades,
          orders,
          names,
          signals,
          instances,
          forgeries,
          accepted);
    }
  }

  /** By the wall clock. The percentiles are empty if there was no local trade. */
  public record Timing(
      double seconds, long ticksPerSecond, Map<String, Double> tickToTradeMicros) {}

  /** Whether the books balance, nobody crossed itself, and the rogue got nowhere. */
  public boolean passesChecks() {
    return selfCrosses == 0
        && shareImbalance == 0
        && cashImbalance.signum() == 0
        && Stream.of(
                rogue.unaccounted,
                rogue.orders,
                rogue.names,
                rogue.signals,
                rogue.instances,
                rogue.forgeriesAccepted)
            .allMatch(count -> count == 0);
  }
}
