import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.nio.file.Path;

/** Runs a client's jar so that only that client's desk sees what it says. */
public class Host {
  public static void main(String[] args) throws IOException {
    try (UnitJar jar = Sandbox.create().load(Path.of("acme.jar"));
        Defcon defcon = Defcon.builder().build()) {
      Tag acme = defcon.createTag("acme");
      Tag exchange = defcon.createTag("exchange");
      // It believes only the exchange, and all that it writes is secret to acme.
      Label input = Label.secret(acme).plusIntegrity(exchange);
      defcon.deploy("acme", UnitSpec.of(jar.unitClass("com.acme.Strategy")).input(input));

      Filter buys = Filter.exists("buy");
      defcon.openPort("desk", Label.secret(acme)).subscribe(buys, System.out::println);
      defcon.openPort("rival", Label.PUBLIC).subscribe(buys, System.out::println); // Gets nothing.

      Port feed = defcon.openPort("feed", Label.endorsed(exchange));
      feed.publish(
          feed.createEvent().addPart("type", "tick").addPart("symbol", "BAC").addPart("price", 13));
    }
  }
}
