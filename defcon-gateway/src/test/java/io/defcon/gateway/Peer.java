package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.defcon.gateway.tls.Certified;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A party that uses the JDK's HTTP client. In bodies, a backquote stands for a double quote. */
record Peer(Fleet site, HttpClient http, List<String> headers) {
  static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  record Reply(int status, HttpHeaders headers, String body) {
    Reply expect(int wanted) {
      assertThat(status).as(body).isEqualTo(wanted);
      return this;
    }

    JsonNode json() {
      return parse(body);
    }

    String header(String name) {
      return headers.firstValue(name).orElse(null);
    }

    /** Checks that it is problem details, and gives them. */
    JsonNode problem(int wanted, String detail) {
      expect(wanted);
      assertThat(header("Content-Type")).isEqualTo("application/problem+json");
      assertThat(json().get("status").asInt()).isEqualTo(wanted);
      assertThat(json().get("detail").asText()).contains(detail);
      return json();
    }
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static SSLContext tls(Certified own) {
    List<X509Certificate> trusted = Fleet.CA.authority().chain();
    if (own != null) {
      return own.context(trusted);
    }
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setCertificateEntry("ca", trusted.get(0));
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  static HttpClient client(Certified own) {
    return HttpClient.newBuilder().sslContext(tls(own)).proxy(HttpClient.Builder.NO_PROXY).build();
  }

  Peer with(String name, String value) {
    return new Peer(site, http, Stream.concat(headers.stream(), Stream.of(name, value)).toList());
  }

  Reply get(String path) {
    return send("GET", path, HttpRequest.BodyPublishers.noBody());
  }

  Reply delete(String path) {
    return send("DELETE", path, HttpRequest.BodyPublishers.noBody());
  }

  Reply post(String path, String body) {
    return send("POST", path, HttpRequest.BodyPublishers.ofString(body.replace('`', '"')));
  }

  Reply put(String path, String body) {
    return send("PUT", path, HttpRequest.BodyPublishers.ofString(body.replace('`', '"')));
  }

  /** Each reply is also held against the OpenAPI document. */
  Reply send(String method, String path, HttpRequest.BodyPublisher body) {
    HttpResponse<String> response =
        http.sendAsync(
                request(path).method(method, body).build(), HttpResponse.BodyHandlers.ofString())
            .join();
    Reply reply = new Reply(response.statusCode(), response.headers(), response.body());
    Contract.check(method, path, reply);
    return reply;
  }

  HttpRequest.Builder request(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(site.gateway.uri() + path));
    for (int i = 0; i < headers.size(); i += 2) {
      request.header(headers.get(i), headers.get(i + 1));
    }
    return headers.contains("Content-Type")
        ? request
        : request.header("Content-Type", "application/json");
  }

  /** Gives the new subscription's path. */
  String subscribe(String body) {
    return post("/v1/subscriptions", body).expect(201).header("Location");
  }

  /** Opens a stream with a subscription of its own, and takes the hello. */
  Feed watch(Feed.Kind kind, String selector) {
    Feed feed = open(kind, "/v1/events?selector=" + URLEncoder.encode(selector, UTF_8));
    assertThat(feed.next().get("type").asText()).isEqualTo("hello");
    return feed;
  }

  Feed watch(String selector) {
    return watch(Feed.Kind.SOCKET, selector);
  }

  Feed open(Feed.Kind kind, String path) {
    return new Feed(this, kind, path, false);
  }
}
