package io.defcon.demo.page;

import static io.defcon.demo.page.HtmlElement.caption;
import static io.defcon.demo.page.HtmlElement.tag;

import io.defcon.demo.host.recording.DayRecord.Band;
import java.util.List;

/** A bar for each doubling of the time from tick to trade. */
final class LatencyChart {
  private static final int WIDTH = 1000;
  private static final int HEIGHT = 200;
  private static final int TOP = 22;
  private static final int BOTTOM = HEIGHT - 26;
  private static final int WIDEST_BAR = 110;

  private LatencyChart() {}

  static HtmlElement of(List<Band> bands) {
    HtmlElement svg = HtmlElement.drawing(WIDTH, HEIGHT, "Trades by their time from the tick");
    long most = bands.stream().mapToLong(Band::trades).max().orElse(1);
    double width = Math.min(WIDEST_BAR, (double) WIDTH / bands.size());
    double x = (WIDTH - width * bands.size()) / 2;
    for (Band band : bands) {
      double height =
          band.trades() == 0 ? 0 : Math.max(1, (double) (BOTTOM - TOP) * band.trades() / most);
      svg.add(
          tag("rect", "bar")
              .set("x", x + 3)
              .set("y", BOTTOM - height)
              .set("width", width - 6)
              .set("height", height),
          caption(
              x + width / 2,
              BOTTOM - height - 6,
              "middle strong",
              NumberFormats.count(band.trades())),
          caption(
              x + width / 2,
              BOTTOM + 18,
              "middle",
              "≤" + NumberFormats.duration((double) band.nanos())));
      x += width;
    }
    return tag("figure").add(svg.add(HtmlElement.line(0, BOTTOM, WIDTH, BOTTOM, "axis")));
  }
}
