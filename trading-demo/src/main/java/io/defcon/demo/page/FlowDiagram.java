package io.defcon.demo.page;

import static io.defcon.demo.page.HtmlElement.caption;
import static io.defcon.demo.page.HtmlElement.tag;
import static io.defcon.demo.shared.EventTypes.AUDIT;
import static io.defcon.demo.shared.EventTypes.CANCEL;
import static io.defcon.demo.shared.EventTypes.CLOSED;
import static io.defcon.demo.shared.EventTypes.EXECUTION;
import static io.defcon.demo.shared.EventTypes.EXPIRED;
import static io.defcon.demo.shared.EventTypes.FILL;
import static io.defcon.demo.shared.EventTypes.ORDER;
import static io.defcon.demo.shared.EventTypes.QUOTE;
import static io.defcon.demo.shared.EventTypes.ROUTE;
import static io.defcon.demo.shared.EventTypes.SIGNAL;
import static io.defcon.demo.shared.EventTypes.TICK;
import static io.defcon.demo.shared.EventTypes.TRADE;
import static io.defcon.demo.shared.EventTypes.WARNING;
import static io.defcon.demo.shared.PartNames.IDENTITY;

import io.defcon.demo.host.recording.DayRecord.Flow;
import io.defcon.demo.host.recording.DayRecord.Role;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The protocol as a sequence diagram, with how often each step happened. */
final class FlowDiagram {
  private static final int WIDTH = 1000;
  private static final int HEAD = 34;
  private static final int ROW = 29;
  private static final double COLUMN = (double) WIDTH / Role.values().length;

  private record Step(Role from, String type, String name, boolean secret, List<Role> to) {}

  private static final List<Step> STEPS =
      List.of(
          secret(Role.FEED, QUOTE, Role.EXCHANGE),
          new Step(
              Role.EXCHANGE, TICK, TICK, false, List.of(Role.MONITORS, Role.REGULATOR, Role.ROGUE)),
          secret(Role.MONITORS, SIGNAL, Role.TRADERS),
          secret(Role.TRADERS, ORDER, Role.BROKER, Role.CLERKS),
          secret(Role.TRADERS, CANCEL, Role.BROKER),
          new Step(
              Role.BROKER, TRADE, TRADE, false, List.of(Role.CLERKS, Role.REGULATOR, Role.ROGUE)),
          new Step(Role.CLERKS, TRADE, "name on a trade", true, List.of(Role.TRADERS)),
          secret(Role.BROKER, ROUTE, Role.EXCHANGE),
          secret(Role.EXCHANGE, EXECUTION, Role.BROKER),
          secret(Role.BROKER, FILL, Role.TRADERS),
          secret(Role.BROKER, CLOSED, Role.TRADERS, Role.CLERKS),
          secret(Role.REGULATOR, AUDIT, Role.CLERKS),
          secret(Role.CLERKS, IDENTITY, Role.INSPECTORS),
          secret(Role.INSPECTORS, WARNING, Role.TRADERS),
          secret(Role.CLERKS, EXPIRED, Role.TRADERS),
          new Step(
              Role.REGULATOR, TICK, "sampled tick", false, List.of(Role.MONITORS, Role.ROGUE)));

  private FlowDiagram() {}

  private static Step secret(Role from, String type, Role... to) {
    return new Step(from, type, type, true, List.of(to));
  }

  static HtmlElement of(Map<Flow, Long> traffic) {
    List<Step> steps =
        STEPS.stream().filter(step -> traffic.containsKey(new Flow(step.from, step.type))).toList();
    int height = HEAD + ROW * steps.size() + ROW / 2;
    HtmlElement svg = HtmlElement.drawing(WIDTH, height, "Events between the units");
    for (Role role : Role.values()) {
      String name = role.name().charAt(0) + role.name().substring(1).toLowerCase(Locale.ROOT);
      svg.add(
          HtmlElement.line(centre(role), HEAD - 8, centre(role), height, "grid"),
          caption(centre(role), HEAD - 16, "middle strong role", name));
    }
    int y = HEAD;
    for (Step step : steps) {
      y += ROW;
      svg.add(arrows(step, y - 6, traffic.getOrDefault(new Flow(step.from, step.type), 0L)));
    }
    return tag("figure")
        .add(
            tag("figcaption")
                .add(
                    tag("span", "key secret").text("secret"),
                    tag("span", "key public").text("public")),
            svg);
  }

  private static HtmlElement arrows(Step step, double y, long count) {
    double from = centre(step.from);
    HtmlElement group = tag("g", step.secret ? "flow secret" : "flow public");
    for (Role role : step.to) {
      double to = centre(role);
      group.add(
          HtmlElement.line(from, y, to, y, "arrow"),
          tag("path")
              .set(
                  "d",
                  "M"
                      + NumberFormats.coordinate(to)
                      + " "
                      + NumberFormats.coordinate(y)
                      + (to > from ? "l-9-4v8z" : "l9-4v8z")));
    }
    boolean rightward = centre(step.to.get(0)) > from;
    return group.add(
        tag("circle").set("cx", from).set("cy", y).set("r", 3.5),
        caption(
            from + (rightward ? 8 : -8),
            y - 6,
            rightward ? "start strong" : "end strong",
            step.name + " " + NumberFormats.count(count)));
  }

  private static double centre(Role role) {
    return COLUMN * (List.of(Role.values()).indexOf(role) + 0.5);
  }
}
