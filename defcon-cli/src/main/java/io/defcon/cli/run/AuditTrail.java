package io.defcon.cli.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.Label;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Json;
import io.defcon.cli.text.Phrases;
import io.defcon.host.Auditor;
import io.defcon.host.Defcon;

/** Writes the audit trail as JSON Lines. */
final class AuditTrail {
  private AuditTrail() {}

  static String line(Auditor.Entry entry, Defcon defcon) {
    ObjectNode line =
        CommandConsole.document()
            .put("time", entry.time().toString())
            .put("unit", entry.unit().name())
            .put("kind", Phrases.hyphenated(entry.kind().name()));
    entry.tag().ifPresent(tag -> line.put("tag", defcon.nameOf(tag)).put("tagId", tag.toString()));
    line.put("detail", entry.detail());
    label(line.putObject("input"), entry.unit().inputLabel(), defcon);
    label(line.putObject("output"), entry.unit().outputLabel(), defcon);
    return Json.write(line);
  }

  private static void label(ObjectNode json, Label label, Defcon defcon) {
    label.secrecy().stream().map(defcon::nameOf).sorted().forEach(json.putArray("secrecy")::add);
    label.integrity().stream()
        .map(defcon::nameOf)
        .sorted()
        .forEach(json.putArray("integrity")::add);
  }
}
