package io.defcon.cli.run;

import io.defcon.cli.file.GatewayEntry;
import io.defcon.cli.file.NodeEntry;
import io.defcon.cli.setup.DeclaredTags;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.CommandException;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.gateway.Gateway;
import io.defcon.gateway.GatewayBuilder;
import io.defcon.gateway.Group;
import io.defcon.gateway.tls.Certified;
import io.defcon.host.Defcon;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/** A run's gateway. */
final class GatewayStarter {
  private final GatewayEntry entry;
  private final GatewayBuilder builder;

  /** Reads the keys and certificates, so that a faulty one stops the run before anything starts. */
  GatewayStarter(GatewayEntry entry) {
    this.entry = entry;
    GatewayEntry.Tls tls = entry.tls();
    try {
      builder = Gateway.builder(Certified.read(tls.certificate(), tls.key()), entry.state());
      for (Path file : tls.authorities()) {
        builder.trust(Certified.readCertificates(file));
      }
    } catch (NoSuchFileException e) {
      throw tls.location()
          .error(
              "there is no "
                  + e.getFile()
                  + "; check the path, or make certificates for a trial with 'defcon certs'");
    } catch (IOException e) {
      throw error(tls.location(), e);
    }
    NodeEntry.Located<String> host = entry.host();
    if (host != null) {
      try {
        builder.host(InetAddress.getByName(host.value()));
      } catch (UnknownHostException e) {
        throw host.location()
            .error(
                "unknown host "
                    + Phrases.quote(host.value())
                    + "; give an address of this machine, or 0.0.0.0 for all");
      }
    }
    if (entry.port() != null) {
      builder.port(entry.port());
    }
    entry
        .limits()
        .forEach(
            (limit, value) -> value.location().checked(() -> builder.limit(limit, value.value())));
  }

  /** Begins to listen. */
  Gateway open(Defcon defcon, DeclaredTags tags, CommandConsole console, BooleanSupplier isBehind) {
    builder.pauseWhile(isBehind);
    entry.groups().forEach((name, rights) -> builder.group(name, group(rights, tags)));
    entry
        .audiences()
        .forEach(
            (name, audience) ->
                builder.audience(
                    name, tags.tag(audience.tag()), audience.groups().toArray(String[]::new)));
    for (GatewayEntry.ClientEntry client : entry.clients()) {
      client
          .location()
          .checked(
              () ->
                  client.name().equals(GatewayEntry.ANONYMOUS)
                      ? builder.anonymous(client.client())
                      : builder.client(client.name(), client.client()));
    }
    try {
      Gateway gateway =
          builder.listener(notice -> console.message("warning", "gateway", notice)).build(defcon);
      console.message("listening", "gateway", gateway.uri().toString());
      return gateway;
    } catch (IllegalArgumentException e) {
      throw entry.tls().location().error(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw error(entry.location(), e);
    }
  }

  private static Group group(GatewayEntry.Rights rights, DeclaredTags tags) {
    Group group =
        Group.create()
            .read(tags.all(rights.read()))
            .endorse(tags.all(rights.endorse()))
            .verify(tags.all(rights.verify()))
            .publishTo(rights.publishTo().toArray(String[]::new));
    group = rights.subscribe() ? group.subscribe() : group;
    return rights.operator() ? group.operate() : group;
  }

  private static CommandException error(Location otherwise, IOException e) {
    return e instanceof FileSystemException named
        ? Location.of(named.getFile()).error(Phrases.reasonFor(named))
        : otherwise.error(String.valueOf(e.getMessage()));
  }
}
