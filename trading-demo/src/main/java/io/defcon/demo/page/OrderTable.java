package io.defcon.demo.page;

import static io.defcon.demo.page.Element.tag;

import io.defcon.demo.chronicle.Chronicle.Scene;
import io.defcon.demo.chronicle.Chronicle.Sight;
import io.defcon.demo.chronicle.Chronicle.Sighting;
import io.defcon.demo.chronicle.Chronicle.Story;
import java.util.List;
import java.util.stream.Stream;

/** One order: a row for each part, and a column for each party. */
final class OrderTable {
  private static final List<String> FIRST_COLUMNS = List.of("Part", "Secret to", "Endorsed by");

  private OrderTable() {}

  static Element of(Story story) {
    Element head = tag("tr");
    Stream.concat(FIRST_COLUMNS.stream(), story.parties().stream())
        .forEach(name -> head.add(tag("th").set("scope", "col").text(name)));
    Element table = tag("table").add(tag("thead").add(head));
    String columns = Integer.toString(FIRST_COLUMNS.size() + story.parties().size());
    for (Scene scene : story.scenes()) {
      Element body =
          tag("tbody")
              .add(tag("tr").add(tag("th", "scene").set("colspan", columns).text(scene.title())));
      scene.parts().forEach(part -> body.add(row(part)));
      table.add(body);
    }
    return tag("figure").add(table);
  }

  private static Element row(Sighting part) {
    Element row =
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

  private static Element tags(List<String> names) {
    Element cell = tag("td");
    names.forEach(name -> cell.add(tag("span", "tag").text(name)).text(" "));
    return cell;
  }
}
