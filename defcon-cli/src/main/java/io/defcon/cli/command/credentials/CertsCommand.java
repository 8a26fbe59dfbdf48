package io.defcon.cli.command.credentials;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.cli.command.Subcommand;
import io.defcon.cli.file.OptionValues;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.gateway.tls.Certified;
import io.defcon.gateway.tls.DevelopmentCa;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Makes what a gateway and its clients need for TLS. */
@Command(
    name = "certs",
    description =
        "Makes a development CA, and certificates for a gateway and its clients. It keeps those that are there.")
public final class CertsCommand extends Subcommand implements Runnable {
  private static final String AUTHORITY = "ca";
  private static final String SERVER = "server";
  private static final Duration AUTHORITY_LIFE = Duration.ofDays(3_650);

  @Parameters(
      index = "0",
      paramLabel = "FOLDER",
      description = "Where each NAME.crt and NAME.key goes, with ca and server.")
  private Path folder = Path.of("");

  @Parameters(
      index = "1..*",
      paramLabel = "CLIENT",
      description = "A client's name. Its certificate's subject is CN=CLIENT.")
  private List<String> clients = new ArrayList<>();

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "A name or address of the gateway, beside localhost, 127.0.0.1 and ::1.")
  private List<String> hosts = new ArrayList<>();

  @Option(
      names = "--for",
      paramLabel = "TIME",
      description = "How long the certificates hold (default ${DEFAULT-VALUE}).")
  private String validity = "90d";

  private final List<String> lines = new ArrayList<>();
  private final ObjectNode document = CommandConsole.document();
  private final ArrayNode listed = document.putArray("certificates");

  @Override
  public void run() {
    Duration life = OptionValues.time("--for", validity);
    List<String> names =
        clients.stream().map(name -> OptionValues.name("CLIENT", name)).distinct().toList();
    if (names.stream()
        .anyMatch(name -> name.equalsIgnoreCase(AUTHORITY) || name.equalsIgnoreCase(SERVER))) {
      throw Location.of("CLIENT")
          .error("'ca' and 'server' are made anyway; give a client another name");
    } else if (!hosts.isEmpty() && isThere(SERVER)) {
      throw Location.of(file(SERVER, ".crt"))
          .error("it is there already; remove it and its key to give it other hosts");
    }
    List<String> allHosts =
        Stream.concat(Stream.of("localhost", "127.0.0.1", "::1"), hosts.stream())
            .distinct()
            .toList();
    try {
      // All are made before any is written, so that a mistake leaves nothing behind.
      Map<String, Certified> all = new LinkedHashMap<>();
      Certified authority =
          isThere(AUTHORITY) ? read(AUTHORITY) : DevelopmentCa.create(AUTHORITY_LIFE).authority();
      DevelopmentCa ca =
          Location.of(file(AUTHORITY, ".crt")).checked(() -> DevelopmentCa.of(authority));
      all.put(AUTHORITY, authority);
      all.put(
          SERVER,
          isThere(SERVER)
              ? kept(SERVER, authority)
              : Location.of("--host").checked(() -> ca.server(allHosts, life)));
      for (String name : names) {
        all.put(name, isThere(name) ? kept(name, authority) : ca.client(name, life));
      }
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      for (Map.Entry<String, Certified> one : all.entrySet()) {
        store(one.getKey(), one.getValue());
      }
    } catch (FileAlreadyExistsException e) {
      throw Location.of(e.getFile()).error("a file is in the way; give a folder");
    } catch (FileSystemException e) {
      throw Location.of(e.getFile()).error(Phrases.reasonFor(e));
    } catch (IOException e) {
      throw Location.of(folder).error(Phrases.reasonFor(e));
    }
    console().result(lines, document);
  }

  private Certified read(String name) throws IOException {
    return Certified.read(file(name, ".crt"), file(name, ".key"));
  }

  private Certified kept(String name, Certified authority) throws IOException {
    Certified old = read(name);
    try {
      old.chain().get(0).checkValidity();
      old.chain().get(0).verify(authority.chain().get(0).getPublicKey());
    } catch (GeneralSecurityException e) {
      throw Location.of(file(name, ".crt"))
          .error("it has expired, or is another CA's; remove it and its key to get a new one");
    }
    return old;
  }

  private void store(String name, Certified certified) throws IOException {
    boolean isNew = !isThere(name);
    if (isNew) {
      certified.write(file(name, ".crt"), file(name, ".key"));
    }
    X509Certificate own = certified.chain().get(0);
    String subject = own.getSubjectX500Principal().getName();
    Instant expiry = own.getNotAfter().toInstant();
    lines.add(
        (isNew ? "made " : "kept ")
            + file(name, ".crt")
            + " and its .key: "
            + subject
            + ", until "
            + expiry);
    listed
        .addObject()
        .put("certificate", file(name, ".crt").toString())
        .put("key", file(name, ".key").toString())
        .put("subject", subject)
        .put("expiry", expiry.toString())
        .put("made", isNew);
  }

  private boolean isThere(String name) {
    return Files.exists(file(name, ".crt"), LinkOption.NOFOLLOW_LINKS)
        || Files.exists(file(name, ".key"), LinkOption.NOFOLLOW_LINKS);
  }

  private Path file(String name, String ending) {
    try {
      return folder.resolve(name + ending);
    } catch (InvalidPathException e) {
      throw Location.of("CLIENT")
          .error("this system cannot name a file so; set LANG to a UTF-8 locale, or use ASCII");
    }
  }
}
