package com.acme.host;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.gateway.Client;
import io.defcon.gateway.Gateway;
import io.defcon.gateway.GatewayBuilder;
import io.defcon.gateway.Group;
import io.defcon.gateway.tls.Certified;
import io.defcon.gateway.tls.DevelopmentCa;
import io.defcon.host.Defcon;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;

/** Opens a gateway, and posts one event to it as a truck would. Its argument is a state folder. */
public final class Served {
  private Served() {}

  public static void main(String[] arguments) throws Exception {
    Path state = Path.of(arguments[0]);
    Duration day = Duration.ofDays(1);
    DevelopmentCa ca = DevelopmentCa.create(day);
    Certified server = ca.server(List.of("127.0.0.1"), day);
    List<X509Certificate> authorities = ca.authority().chain();

    try (Defcon defcon = Defcon.builder().build()) {
      Tag acme = defcon.createTag("acme");
      defcon.openPort("desk", Label.secret(acme)).subscribe(Filter.any(), System.out::println);

      GatewayBuilder builder =
          Gateway.builder(server, state)
              .trust(authorities)
              .group("trucks", Group.create().publishTo("acme"))
              .group("customers", Group.create())
              .audience("acme", acme, "customers")
              .client("truck", Client.in("trucks").certificate("CN=truck").defaultAudience("acme"))
              .client("acme", Client.in("customers").certificate("CN=acme"));
      try (Gateway gateway = builder.port(0).build(defcon)) {
        HttpClient.newBuilder()
            .sslContext(ca.client("truck", day).context(authorities))
            .build()
            .send(
                HttpRequest.newBuilder(gateway.uri().resolve("/v1/events"))
                    .header("Content-Type", "application/json")
                    .POST(
                        HttpRequest.BodyPublishers.ofString("{\"id\":\"truck-7\",\"lat\":51.0504}"))
                    .build(),
                HttpResponse.BodyHandlers.discarding());
      }
    }
  }
}
