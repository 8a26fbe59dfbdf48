package io.defcon.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.internal.sandbox.SafeText;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.List;

/** Results on one stream and messages on the other, as text or as JSON. Thread-safe. */
public final class CommandConsole {
  /** Of every JSON object that is printed. Later releases may add keys without changing it. */
  private static final int VERSION = 1;

  /** For ports, and for a result that is too large to hold. */
  public final OutputStream stdout;

  public final InputStream stdin;
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean json;
  private volatile boolean printing;
  private volatile long printingSince;

  /** With {@code json}, each result and message is one JSON object on one line. */
  public CommandConsole(InputStream stdin, OutputStream stdout, PrintWriter err, boolean json) {
    this.stdin = stdin;
    this.stdout = stdout;
    this.out = new PrintWriter(stdout, false, UTF_8);
    this.err = err;
    this.json = json;
  }

  public boolean isJson() {
    return json;
  }

  /** An object that has only its version so far. */
  public static ObjectNode document() {
    return JsonNodeFactory.instance.objectNode().put("version", VERSION);
  }

  /** Prints a command's result in one of its two forms. */
  public void result(List<String> lines, ObjectNode document) {
    print(out, lines, document);
  }

  /** Prints a message in one of its two forms. */
  public void message(List<String> lines, ObjectNode document) {
    print(err, lines, document);
  }

  /** Prints a message about a unit, a port or the run. */
  public void message(String kind, String subject, String text) {
    message(
        List.of(subject + ": " + kind + ": " + text),
        document().put("kind", kind).put("subject", subject).put("message", text));
  }

  /** Prints an error as a compiler would. */
  public void error(CommandException error) {
    Location location = error.location();
    message(
        List.of(location + ": error: " + error.getMessage()),
        document()
            .put("kind", "error")
            .put("file", location.file())
            .put("line", location.line())
            .put("column", location.column())
            .put("message", error.getMessage()));
  }

  /** For how long it has been waiting for its reader to take one message, if it is. */
  public long stalledNanos() {
    return printing ? System.nanoTime() - printingSince : 0;
  }

  private synchronized void print(PrintWriter to, List<String> lines, ObjectNode document) {
    printingSince = System.nanoTime();
    printing = true;
    try {
      write(to, lines, document);
    } finally {
      printing = false;
    }
  }

  private void write(PrintWriter to, List<String> lines, ObjectNode document) {
    if (json) {
      to.println(Json.write(document));
    } else {
      lines.forEach(line -> to.println(SafeText.oneLine(line)));
    }
    to.flush();
  }
}
