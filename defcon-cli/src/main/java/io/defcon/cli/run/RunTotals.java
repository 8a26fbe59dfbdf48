package io.defcon.cli.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.cli.run.ports.PortInput;
import io.defcon.cli.text.CommandConsole;
import io.defcon.host.Explanation;
import io.defcon.host.Tap;
import io.defcon.host.UnitHandle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Says where a run's events went. */
final class RunTotals {
  private RunTotals() {}

  static void explain(CommandConsole console, String name, Tap.Observation event, Explanation why) {
    List<String> lines =
        new ArrayList<>(
            List.of(name + ": " + (why.delivered() ? "gets " : "does not get ") + event));
    ObjectNode json =
        CommandConsole.document()
            .put("kind", "explanation")
            .put("subject", name)
            .put("event", event.toString())
            .put("delivered", why.delivered());
    why.reasons().forEach(json.putArray("reasons")::add);
    why.reasons().forEach(reason -> lines.add("  " + reason));
    console.message(lines, json);
  }

  static void print(
      CommandConsole console,
      List<PortInput> inputs,
      Collection<UnitHandle> units,
      Map<String, AtomicLong> outputs,
      long lost) {
    List<String> lines = new ArrayList<>();
    ObjectNode json = CommandConsole.document().put("kind", "totals");
    ObjectNode read = json.putObject("inputs");
    for (PortInput input : inputs) {
      read.putObject(input.name)
          .put("published", input.published.get())
          .put("refused", input.refused.get())
          .put("lastLine", input.lastLine)
          .put("ended", input.ended);
      lines.add(
          input.name
              + ": published "
              + input.published
              + (input.refused.get() > 0 ? ", refused " + input.refused : "")
              + (input.ended ? "" : ", stopped after line " + input.lastLine));
    }
    ObjectNode ran = json.putObject("units");
    for (UnitHandle unit : units) {
      UnitHandle.Counters counters = unit.counters();
      ran.putObject(unit.name())
          .put("deliveries", counters.deliveries())
          .put("published", counters.published())
          .put("exceptions", counters.exceptions())
          .put("failures", counters.failures());
      lines.add(
          unit.name()
              + ": got "
              + counters.deliveries()
              + ", published "
              + counters.published()
              + (counters.exceptions() > 0 ? ", exceptions " + counters.exceptions() : "")
              + (counters.failures() > 0
                  ? ", failures "
                      + counters.failures()
                      + (unit.failure().isPresent() ? " (it was down at the end)" : "")
                  : "")
              + hint(unit.name(), counters.deliveries()));
    }
    ObjectNode written = json.putObject("outputs");
    outputs.forEach(
        (name, count) -> {
          written.putObject(name).put("deliveries", count.get());
          lines.add(name + ": got " + count + hint(name, count.get()));
        });
    json.put("lost", lost);
    if (lost > 0) {
      lines.add("defcon: lost " + lost + " in all");
    }
    console.message(lines, json);
  }

  private static String hint(String name, long deliveries) {
    return deliveries > 0 ? "" : " (--explain " + name + " says why)";
  }
}
