package io.defcon.demo.page;

import com.google.common.html.HtmlEscapers;
import io.defcon.demo.ticks.BadInputException;

/** HTML or SVG. Text and attribute values can go in only by way of the escaping here. */
final class HtmlElement {
  private final String name;
  private final StringBuilder attributes = new StringBuilder();
  private final StringBuilder content = new StringBuilder();

  private HtmlElement(String name) {
    this.name = name;
  }

  static HtmlElement tag(String name) {
    return new HtmlElement(name);
  }

  static HtmlElement tag(String name, String classes) {
    return new HtmlElement(name).set("class", classes);
  }

  /** A drawing that scales to its column, with a description for those who cannot see it. */
  static HtmlElement drawing(int width, int height, String description) {
    return tag("svg")
        .set("viewBox", "0 0 " + width + " " + height)
        .set("role", "img")
        .set("aria-label", description);
  }

  /** Text in a drawing. */
  static HtmlElement caption(double x, double y, String classes, String text) {
    return tag("text", classes).set("x", x).set("y", y).text(text);
  }

  static HtmlElement line(double x1, double y1, double x2, double y2, String classes) {
    return tag("line", classes).set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2);
  }

  HtmlElement set(String attribute, String value) {
    attributes.append(' ').append(attribute).append("=\"").append(escape(value)).append('"');
    return this;
  }

  HtmlElement set(String attribute, double value) {
    return set(attribute, NumberFormats.coordinate(value));
  }

  HtmlElement text(String text) {
    content.append(escape(text));
    return this;
  }

  HtmlElement add(HtmlElement... children) {
    for (HtmlElement child : children) {
      content.append(child);
    }
    return this;
  }

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(BadInputException.printable(text));
  }

  @Override
  public String toString() {
    return "<" + name + attributes + ">" + content + "</" + name + ">";
  }
}
