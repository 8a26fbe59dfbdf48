package io.defcon.demo.page;

import static io.defcon.demo.page.HtmlElement.caption;
import static io.defcon.demo.page.HtmlElement.tag;
import static java.util.Objects.requireNonNullElse;

import io.defcon.demo.host.recording.DayRecord.Kind;
import io.defcon.demo.host.recording.DayRecord.Line;
import io.defcon.demo.host.recording.DayRecord.Mark;
import io.defcon.demo.ticks.Moment;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Lines over the steps of a run. Steps are equal in ticks, so a closed market takes no room. */
final class LineChart {
  private static final int WIDTH = 1000;
  private static final int LEFT = 76;
  private static final int RIGHT = WIDTH - 12;
  private static final int TOP = 10;
  private static final int TIME_ROOM = 26;
  private static final int TIME_LABELS = 5;
  private static final int GRID_LINES = 4;

  private final List<Moment> times;
  private final int bottom;
  private final double low;
  private final double high;

  private LineChart(List<Moment> times, List<Line> lines, int height) {
    this.times = times;
    this.bottom = height - TIME_ROOM;
    DoubleSummaryStatistics range =
        lines.stream()
            .flatMap(
                line ->
                    Stream.concat(line.values().stream(), line.marks().stream().map(Mark::value)))
            .mapToDouble(value -> value)
            .filter(Double::isFinite)
            .summaryStatistics();
    double min = range.getCount() == 0 ? 0 : range.getMin();
    double max = range.getCount() == 0 ? 0 : range.getMax();
    double size = Math.max(Math.abs(min), Math.abs(max));
    double margin = max - min > size * 1e-9 ? (max - min) / 16 : size == 0 ? 1 : size / 100;
    this.low = min - margin;
    this.high = max + margin;
  }

  /** The chart with its legend. */
  static HtmlElement of(String title, List<Moment> times, List<Line> lines, int height) {
    LineChart chart = new LineChart(times, lines, height);
    HtmlElement svg = HtmlElement.drawing(WIDTH, height, title);
    chart.drawGrid(svg);
    chart.drawTimes(svg);
    HtmlElement legend = tag("figcaption");
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      String colour = "series" + (lines.size() == 1 ? "" : i);
      svg.add(tag("path", "trace " + colour).set("d", chart.path(line.values())));
      legend.add(tag("span", "key " + colour).text(line.name()));
    }
    List<Mark> marks = lines.stream().flatMap(line -> line.marks().stream()).toList();
    for (Mark mark : marks) {
      svg.add(
          symbol(mark.kind(), chart.across(mark.step()), chart.down(mark.value()))
              .add(tag("title").text(nameOf(mark.kind()) + ", " + times.get(mark.step()))));
    }
    marks.stream()
        .map(Mark::kind)
        .distinct()
        .sorted()
        .forEach(
            kind ->
                legend.add(
                    tag("span")
                        .add(tag("svg").set("viewBox", "0 0 12 12").add(symbol(kind, 6, 6)))
                        .text(nameOf(kind))));
    return tag("figure").add(legend, svg);
  }

  private static String nameOf(Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static HtmlElement symbol(Kind kind, double x, double y) {
    String outline =
        switch (kind) {
          case BUY, YOUR_BUY -> "m0-4l4 7h-8z";
          case SELL, YOUR_SELL -> "m0 4l4-7h-8z";
          case ENTRY -> "m0-4l4 4-4 4-4-4z";
          case EXIT -> "m-2.5-2.5h5v5h-5z";
        };
    return tag("path", "mark " + nameOf(kind)).set("d", "M" + point(x, y) + outline);
  }

  private String path(List<Double> values) {
    StringBuilder path = new StringBuilder();
    for (int step = 0; step < values.size(); step++) {
      if (Double.isFinite(values.get(step))) {
        path.append(path.isEmpty() ? 'M' : 'L').append(point(across(step), down(values.get(step))));
      }
    }
    return path.toString();
  }

  private void drawGrid(HtmlElement svg) {
    double rough = (high - low) / GRID_LINES;
    int exponent = (int) Math.floor(Math.log10(rough));
    double leading = rough / Math.pow(10, exponent);
    BigDecimal gap =
        BigDecimal.valueOf(
            leading < 1.5 ? 1 : leading < 3.5 ? 2 : leading < 7.5 ? 5 : 10, -exponent);
    String format = "%,." + Math.max(0, -exponent) + "f";
    BigDecimal value = BigDecimal.valueOf(low).divide(gap, 0, RoundingMode.CEILING).multiply(gap);
    for (; value.doubleValue() <= high; value = value.add(gap)) {
      double y = down(value.doubleValue());
      svg.add(
          HtmlElement.line(LEFT, y, RIGHT, y, value.signum() == 0 ? "axis" : "grid"),
          caption(LEFT - 8, y + 4, "end", String.format(Locale.ROOT, format, value)));
    }
  }

  private void drawTimes(HtmlElement svg) {
    int labels = Math.min(TIME_LABELS, times.size());
    Duration span = Duration.between(times.get(0).instant(), times.get(times.size() - 1).instant());
    DateTimeFormatter format =
        DateTimeFormatter.ofPattern(
            times.get(0).wholeDay() || span.toDays() > 30
                ? "uuuu-MM-dd"
                : span.toHours() >= 24
                    ? "MM-dd HH:mm"
                    : span.toSeconds() >= 10 ? "HH:mm:ss" : "HH:mm:ss.SSS",
            Locale.ROOT);
    for (int i = 0; i < labels; i++) {
      int step = i * (times.size() - 1) / Math.max(1, labels - 1);
      Moment time = times.get(step);
      svg.add(
          caption(
              across(step),
              bottom + 18,
              i == 0 ? "start" : i == labels - 1 ? "end" : "middle",
              format.format(
                  time.instant().atOffset(requireNonNullElse(time.offset(), ZoneOffset.UTC)))));
    }
  }

  private double across(int step) {
    return LEFT + (RIGHT - LEFT) * (double) step / Math.max(1, times.size() - 1);
  }

  private double down(double value) {
    return bottom - (bottom - TOP) * (value - low) / (high - low);
  }

  private static String point(double x, double y) {
    return NumberFormats.coordinate(x) + " " + NumberFormats.coordinate(y);
  }
}
