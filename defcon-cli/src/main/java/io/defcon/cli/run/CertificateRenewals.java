package io.defcon.cli.run;

import io.defcon.cli.file.NodeEntry;
import io.defcon.cli.text.CommandConsole;
import io.defcon.remote.node.Node;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.Delegation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Gives a running node each certificate whose file has been renewed. Only the same node's address,
 * or the same trust for longer, is taken: anything else is a change, and needs a restart.
 */
final class CertificateRenewals implements AutoCloseable {
  private final Node node;
  private final CommandConsole console;
  private final Map<Path, Credential> inForce;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread thread = new Thread(work, "defcon-renewals");
            thread.setDaemon(true);
            return thread;
          });

  CertificateRenewals(NodeEntry entry, Node node, CommandConsole console) {
    this.node = node;
    this.console = console;
    this.inForce = new HashMap<>(entry.renewable());
    var unused =
        timer.scheduleWithFixedDelay(() -> inForce.replaceAll(this::look), 1, 1, TimeUnit.SECONDS);
  }

  private Credential look(Path file, Credential old) {
    Credential found;
    try {
      found = Credential.read(file, old.getClass());
    } catch (IOException e) {
      return old; // It may be half copied. The old one's expiry is reported when it matters.
    }
    if (found instanceof Address address && renews(address, (Address) old)) {
      node.renew(address);
    } else if (found instanceof Delegation delegation && renews(delegation, (Delegation) old)) {
      node.add(delegation);
    } else {
      return old;
    }
    console.message("renewed", file.toString(), found.toString());
    return found;
  }

  private static boolean renews(Address found, Address old) {
    return found.node().equals(old.node()) && found.expiry().isAfter(old.expiry());
  }

  private static boolean renews(Delegation found, Delegation old) {
    return found.tag().equals(old.tag())
        && found.issuer().equals(old.issuer())
        && found.subject().equals(old.subject())
        && found.expiry().isAfter(old.expiry());
  }

  @Override
  public void close() {
    timer.shutdown();
  }
}
