package io.defcon.demo;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.defcon.demo.host.books.DaySummary;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a summary out. */
final class SummaryPrinter {
  private SummaryPrinter() {}

  static String json(DaySummary summary) throws IOException {
    return JsonMapper.builder()
        .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
        .build()
        .writeValueAsString(summary);
  }

  static String text(DaySummary s) {
    DaySummary.Rogue rogue = s.rogue();
    return String.join(
        System.lineSeparator(),
        row(
            "Traders",
            "%,d, and a rogue (%s)",
            s.traders(),
            s.mode() + (s.nodes() > 1 ? ", on " + s.nodes() + " nodes" : "")),
        row("Ticks", "%,d, and %,d local trades republished", s.ticks(), s.republishedTicks()),
        row("Signals", "%,d (%,d entries, %,d exits)", s.signals(), s.entries(), s.exits()),
        row("Orders", "%,d (%,d cancelled)", s.orders(), s.cancels()),
        row(
            "Fills",
            "%,d local (%,d trades), %,d at the exchange",
            s.localFills(),
            s.trades(),
            s.exchangeFills()),
        row("Warnings", "%,d", s.warnings()),
        row(
            "Speed",
            "%,d ticks a second, for %.1f s",
            s.timing().ticksPerSecond(),
            s.timing().seconds()),
        row("Tick to trade", "%s", latency(s.timing().tickToTradeMicros())),
        row("Best P&L", "%+,.2f (%s)", s.best().pnl(), s.best().trader()),
        row("Worst P&L", "%+,.2f (%s)", s.worst().pnl(), s.worst().trader()) + yours(s),
        row(
            "Out of balance",
            "%,d shares, %s cash; %,d self-crosses",
            s.shareImbalance(),
            s.cashImbalance().toPlainString(),
            s.selfCrosses()),
        row("Rogue saw", "%,d public ticks, %,d anonymous trades", rogue.ticks(), rogue.trades()),
        row(
            "Rogue stole",
            "%,d orders, %,d names, %,d signals; %,d managed instances ran",
            rogue.orders(),
            rogue.names(),
            rogue.signals(),
            rogue.instances()),
        row(
            "Rogue forged",
            "%,d events; %,d were believed",
            rogue.forgeries(),
            rogue.forgeriesAccepted()),
        row("Checks", "%s", s.passesChecks() ? "all hold" : "FAILED; --json has every count"));
  }

  private static String yours(DaySummary s) {
    DaySummary.Strategy yours = s.strategy();
    return yours == null
        ? ""
        : System.lineSeparator()
            + row(
                "Your P&L",
                "%+,.2f, in place %,d of %,d (%,d orders, %,d fills)",
                yours.pnl(),
                yours.rank(),
                s.traders(),
                yours.orders(),
                yours.fills());
  }

  private static String latency(Map<String, Double> micros) {
    return micros.isEmpty()
        ? "no local trade"
        : micros.entrySet().stream()
            .map(entry -> String.format(Locale.ROOT, "%s %,.0f", entry.getKey(), entry.getValue()))
            .collect(Collectors.joining(", ", "", " microseconds"));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static String row(String title, String format, Object... values) {
    return String.format(Locale.ROOT, "%-16s", title) + String.format(Locale.ROOT, format, values);
  }
}
