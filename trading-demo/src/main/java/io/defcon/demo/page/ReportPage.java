package io.defcon.demo.page;

import static io.defcon.demo.page.HtmlElement.tag;
import static io.defcon.demo.page.NumberFormats.count;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.defcon.demo.host.books.DaySummary;
import io.defcon.demo.host.recording.DayRecord;
import io.defcon.demo.host.recording.DayRecord.Line;
import io.defcon.demo.host.recording.DayRecord.Story;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** The report. */
public final class ReportPage {
  /** A second guard behind the escaping: the page may run nothing and fetch nothing. */
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      """;

  private static final int PRICE_HEIGHT = 150;
  private static final int HEIGHT = 200;

  private final DaySummary summary;
  private final DayRecord run;

  private ReportPage(DaySummary summary, DayRecord run) {
    this.summary = summary;
    this.run = run;
  }

  /** The whole document. */
  public static String of(DaySummary summary, DayRecord run) throws IOException {
    ReportPage page = new ReportPage(summary, run);
    String title = run.prices().get(0).name() + " against " + run.prices().get(1).name();
    HtmlElement body =
        tag("body")
            .add(
                page.header(title),
                page.market(),
                page.profits(),
                page.latency(),
                page.flow(),
                page.order());
    if (!run.log().isEmpty()) {
      HtmlElement list = tag("ul");
      run.log().forEach(line -> list.add(tag("li").text(line)));
      body.add(section("log", "Log", "The last lines that units wrote.").add(list));
    }
    return HEAD
        + tag("title").text(title + " · DEFCON")
        + "<style>"
        + Resources.toString(Resources.getResource(ReportPage.class, "page.css"), UTF_8)
        + "</style></head>"
        + body
        + "</html>\n";
  }

  private HtmlElement header(String title) {
    DaySummary.Strategy yours = summary.strategy();
    DaySummary.Rogue rogue = summary.rogue();
    HtmlElement tiles =
        tag("dl")
            .add(
                tile("Traders", count(summary.traders())),
                tile("Ticks", count(summary.ticks())),
                tile("Orders", count(summary.orders())),
                tile("Trades in the pool", count(summary.trades())),
                tile("Secrets stolen", count(rogue.orders() + rogue.names() + rogue.signals())),
                tile(
                    "Forgeries believed",
                    count(rogue.forgeriesAccepted()) + " of " + count(rogue.forgeries())));
    if (yours != null) {
      tiles.add(
          tile("Your P&L, in place " + count(yours.rank()), NumberFormats.money(yours.pnl())));
    }
    return tag("header")
        .add(
            tag("h1").text(title),
            tag("p")
                .text(
                    "A DEFCON trading day, "
                        + (summary.mode().equals("threaded") ? "run on threads" : "simulated")
                        + ", to "
                        + run.times().get(run.times().size() - 1)
                        + ". "
                        + (yours == null ? "" : "Your strategy is " + yours.unit() + ". "))
                .add(
                    summary.passesChecks()
                        ? tag("strong", "good")
                            .text("The books balance, and the rogue got only what is public.")
                        : tag("strong", "bad").text("A check failed; --json has every count.")),
            tiles);
  }

  private HtmlElement market() {
    HtmlElement section =
        section(
            "market",
            "Prices and spread",
            "The first trader's fills and signals. Where marks of one kind would overlap, the first is shown.");
    for (Line price : run.prices()) {
      section.add(
          LineChart.of("The price of " + price.name(), run.times(), List.of(price), PRICE_HEIGHT));
    }
    return section.add(LineChart.of("The spread", run.times(), List.of(run.spread()), HEIGHT));
  }

  private HtmlElement profits() {
    return section(
            "profit",
            "Profit and loss",
            "Open positions count at the last price. The best trader ends at "
                + NumberFormats.money(summary.best().pnl())
                + ", and the worst at "
                + NumberFormats.money(summary.worst().pnl())
                + ".")
        .add(LineChart.of("Profit and loss", run.times(), run.profits(), HEIGHT));
  }

  private HtmlElement latency() {
    if (run.latencies().isEmpty()) {
      return section(
          "latency",
          "Tick to trade",
          "No signal led to a trade in the pool. Run more traders to get some.");
    }
    String percentiles =
        summary.timing().tickToTradeMicros().entrySet().stream()
            .map(entry -> entry.getKey() + " " + NumberFormats.duration(entry.getValue() * 1e3))
            .collect(Collectors.joining(", "));
    return section(
            "latency",
            "Tick to trade",
            "By the wall clock, with warm-up and the recording of this report included: "
                + percentiles
                + ".")
        .add(LatencyChart.of(run.latencies()));
  }

  private HtmlElement flow() {
    return section(
            "flow",
            "The flow between units",
            "Each row counts what one kind of unit published, and points to those that subscribe to it.")
        .add(FlowDiagram.of(run.traffic()));
  }

  private HtmlElement order() {
    Story story = run.story();
    String title = "One order, as each party saw it";
    return story == null
        ? section("order", title, "No order was filled. Try a smaller --window or --entry.")
        : section(
                "order",
                title,
                "Each part is held against the label that each party had when the order was filled."
                    + " A party cannot tell that a hidden part exists, and a part without an endorsement is a decoy.")
            .add(OrderTable.of(story));
  }

  private static HtmlElement section(String id, String title, String lead) {
    return tag("section").set("id", id).add(tag("h2").text(title), tag("p").text(lead));
  }

  private static HtmlElement tile(String name, String value) {
    return tag("div").add(tag("dt").text(name), tag("dd").text(value));
  }
}
