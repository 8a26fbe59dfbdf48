package io.defcon.benchmarks.report;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One metric against the number of traders, as SVG. Both axes are logarithmic. */
final class Chart {
  private static final int WIDTH = 720;
  private static final int HEIGHT = 330;
  private static final int LEFT = 96;
  private static final int RIGHT = 530;
  private static final int TOP = 40;
  private static final int BOTTOM = 285;

  /** Okabe and Ito's, which stay distinct with colour blindness. */
  private static final List<String> COLOURS =
      List.of(
          "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999");

  private final List<Integer> sizes;
  private final double lowest;
  private final double highest;
  private final StringBuilder svg = new StringBuilder();

  private Chart(List<Integer> sizes, DoubleSummaryStatistics values) {
    this.sizes = sizes;
    this.lowest = Math.floor(Math.log10(values.getMin()));
    this.highest = Math.max(lowest + 1, Math.ceil(Math.log10(values.getMax())));
  }

  /** Each series has a value for each size, which is NaN where it was not measured. */
  static String draw(String title, List<Integer> sizes, Map<String, List<Double>> series) {
    Chart chart =
        new Chart(
            sizes,
            series.values().stream()
                .flatMap(List::stream)
                .mapToDouble(value -> value)
                .filter(value -> value > 0)
                .summaryStatistics());
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
        WIDTH, HEIGHT);
    chart.add(
        "<rect width='%d' height='%d' fill='white'/><text x='10' y='22' font-size='14'>%s</text>",
        WIDTH, HEIGHT, title);
    chart.axes();
    int index = 0;
    for (Map.Entry<String, List<Double>> each : series.entrySet()) {
      chart.line(each.getKey(), each.getValue(), index++);
    }
    return chart.svg + "</svg>\n";
  }

  private void axes() {
    for (double decade = lowest; decade <= highest; decade++) {
      for (int step :
          decade == highest ? List.of(1) : highest - lowest > 3 ? List.of(1) : List.of(1, 2, 5)) {
        double value = step * Math.pow(10, decade);
        add(
            "<path d='M%d %.1fH%d' stroke='#ddd'/><text x='%d' y='%.1f' text-anchor='end'>%s</text>",
            LEFT,
            y(value),
            RIGHT,
            LEFT - 8,
            y(value) + 4,
            ResultsPage.number(value).replaceFirst("\\.0+$", ""));
      }
    }
    sizes.forEach(
        size ->
            add(
                "<text x='%.1f' y='%d' text-anchor='middle'>%,d</text>",
                x(size), BOTTOM + 18, size));
    add("<text x='%d' y='%d' text-anchor='middle'>traders</text>", (LEFT + RIGHT) / 2, BOTTOM + 36);
  }

  private void line(String name, List<Double> values, int index) {
    String colour = COLOURS.get(index % COLOURS.size());
    StringBuilder points = new StringBuilder();
    for (int i = 0; i < sizes.size(); i++) {
      if (values.get(i) > 0) {
        add(
            "<circle cx='%.1f' cy='%.1f' r='3.5' fill='%s'/>",
            x(sizes.get(i)), y(values.get(i)), colour);
        points.append(String.format(Locale.ROOT, "%.1f,%.1f ", x(sizes.get(i)), y(values.get(i))));
      }
    }
    add("<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>", points, colour);
    int row = TOP + 20 * index;
    add(
        "<circle cx='%d' cy='%d' r='5' fill='%s'/><text x='%d' y='%d'>%s</text>",
        RIGHT + 25, row, colour, RIGHT + 36, row + 4, name);
  }

  private double x(int size) {
    double span = Math.log((double) sizes.get(sizes.size() - 1) / sizes.get(0));
    return LEFT
        + (RIGHT - LEFT) * (span == 0 ? 0.5 : Math.log((double) size / sizes.get(0)) / span);
  }

  private double y(double value) {
    return BOTTOM - (BOTTOM - TOP) * (Math.log10(value) - lowest) / (highest - lowest);
  }

  @com.google.errorprone.annotations.FormatMethod
  private void add(String format, Object... arguments) {
    svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }
}
