package io.defcon.demo.host.recording;

import io.defcon.demo.ticks.Moment;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run, for its report. The ticks are cut into equal steps, and a line has a value for each.
 *
 * @param times when each step ended
 * @param prices of the first trader's two symbols
 * @param spread of that pair
 * @param profits of the first, best and worst traders, and the user's
 * @param latencies from tick to trade, quickest first
 * @param traffic how many events of each kind were published
 * @param story one order, if any was filled
 * @param log the last lines that units logged
 */
public record DayRecord(
    List<Moment> times,
    List<Line> prices,
    Line spread,
    List<Line> profits,
    List<Band> latencies,
    Map<Flow, Long> traffic,
    @Nullable Story story,
    List<String> log) {

  /** Values by step, which are NaN before the first is known, and what happened on the way. */
  public record Line(String name, List<Double> values, List<Mark> marks) {}

  /** What a mark stands for. */
  public enum Kind {
    ENTRY,
    EXIT,
    BUY,
    SELL,
    YOUR_BUY,
    YOUR_SELL
  }

  /** A signal at its spread, or a fill at its price. */
  public record Mark(Kind kind, int step, double value) {}

  /** How many trades took over half of {@code nanos}, and up to it. */
  public record Band(long nanos, long trades) {}

  /** All the units that have one job. */
  public enum Role {
    FEED,
    EXCHANGE,
    MONITORS,
    TRADERS,
    BROKER,
    CLERKS,
    REGULATOR,
    INSPECTORS,
    ROGUE
  }

  /** Events of one type from one role. */
  public record Flow(Role from, String type) {}

  /** The events about one order, and the parties whose labels they were held against. */
  public record Story(List<String> parties, List<Scene> scenes) {}

  /** One event. */
  public record Scene(String title, List<Sighting> parts) {}

  /** A part, its tags by name, and what each of the story's parties could do with it. */
  public record Sighting(
      String name,
      String value,
      List<String> secrecy,
      List<String> integrity,
      List<Sight> sights) {}

  /** A party's view of a part. */
  public enum Sight {
    READS,
    WROTE,
    /** It asks for an endorsement that the part lacks. */
    IGNORES,
    HIDDEN
  }
}
