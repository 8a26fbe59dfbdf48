package io.defcon.demo.page;

import static io.defcon.demo.page.HtmlElement.tag;

import io.defcon.demo.host.recording.DayRecord.Scene;
import io.defcon.demo.host.recording.DayRecord.Sight;
import io.defcon.demo.host.recording.DayRecord.Sighting;
import io.defcon.demo.host.recording.DayRecord.Story;
import java.util.List;
import java.util.stream.Stream;

/** One order: a row for each part, and a column for each party. */
final class OrderTable {
  private static final List<String> FIRST_COLUMNS = List.of("Part", "Secret to", "Endorsed by");

  private OrderTable() {}

  static HtmlElement of(Story story) {
    HtmlElement head = tag("tr");
    Stream.concat(FIRST_COLUMNS.stream(), story.parties().stream())
        .forEach(name -> head.add(tag("th").set("scope", "col").text(name)));
    HtmlElement table = tag("table").add(tag("thead").add(head));
    String columns = Integer.toString(FIRST_COLUMNS.size() + story.parties().size());
    for (Scene scene : story.scenes()) {
      HtmlElement body =
          tag("tbody")
              .add(tag("tr").add(tag("th", "scene").set("colspan", columns).text(scene.title())));
      scene.parts().forEach(part -> body.add(row(part)));
      table.add(body);
    }
    return tag("figure").add(table);
  }

  private static HtmlElement row(Sighting part) {
    HtmlElement row =
        tag("tr")
            .add(
                tag("th").set("scope", "row").text(part.name()),
                tags(part.secrecy()),
                tags(part.integrity()));
    for (Sight sight : part.sights()) {
      row.add(
          switch (sight) {
            case READS -> tag("td", "reads").text(part.value());
            case WROTE -> tag("td", "wrote").text("wrote " + part.value());
            case IGNORES -> tag("td", "hidden").text("ignored");
            case HIDDEN -> tag("td", "hidden").text("hidden");
          });
    }
    return row;
  }

  private static HtmlElement tags(List<String> names) {
    HtmlElement cell = tag("td");
    names.forEach(name -> cell.add(tag("span", "tag").text(name)).text(" "));
    return cell;
  }
}
