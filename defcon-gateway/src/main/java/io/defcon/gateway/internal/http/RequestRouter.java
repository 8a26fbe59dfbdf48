package io.defcon.gateway.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.defcon.gateway.internal.auth.ClientAuthenticator;
import io.defcon.gateway.internal.auth.ClientQuota;
import io.defcon.gateway.internal.common.GatewayContext;
import io.defcon.gateway.internal.common.HttpProblem;
import java.io.IOException;
import java.io.InputStream;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.core.WebSocketComponents;

/** The way in for every request: who it is from, whether it may come now, and where it goes. */
public final class RequestRouter extends Handler.Abstract {
  private static final String SUBSCRIPTIONS = "/v1/subscriptions";
  private static final String POLICIES = "/v1/policies";
  private static final Pattern ITEM =
      Pattern.compile("(" + SUBSCRIPTIONS + "|" + POLICIES + ")/([^/]+)(/events)?");

  /** By path, with a star for an id or a name, and then by method. */
  public final Map<String, Map<String, Consumer<ClientCall>>> routes = new HashMap<>();

  private final ClientAuthenticator authenticator;
  private final GatewayContext context;
  private final RequestScheduler scheduler;

  RequestRouter(
      ClientAuthenticator authenticator, GatewayContext context, WebSocketComponents sockets)
      throws IOException {
    this.authenticator = authenticator;
    this.context = context;
    this.scheduler = new RequestScheduler(context.limits());
    RestEndpoints requests = new RestEndpoints(context.limits(), scheduler);
    StreamEndpoints streams = new StreamEndpoints(context.meters(), sockets);
    byte[] openApi;
    try (InputStream in =
        requireNonNull(
            RequestRouter.class.getResourceAsStream("/io/defcon/gateway/openapi.json"))) {
      openApi = in.readAllBytes();
    }
    route("POST", "/v1/events", requests::publish);
    route("GET", SUBSCRIPTIONS, requests::listSubscriptions);
    route("POST", SUBSCRIPTIONS, requests::subscribe);
    route("GET", SUBSCRIPTIONS + "/*", requests::showSubscription);
    route("DELETE", SUBSCRIPTIONS + "/*", requests::unsubscribe);
    route("GET", POLICIES, requests::listPolicies);
    route("PUT", POLICIES, requests::replacePolicies);
    route("GET", POLICIES + "/*", requests::showPolicy);
    route("PUT", POLICIES + "/*", requests::installPolicy);
    route("DELETE", POLICIES + "/*", requests::removePolicy);
    route("GET", "/v1/me", call -> call.exchange().answer(200, call.account().describe()));
    route("GET", "/openapi.json", call -> call.exchange().answer(200, WebExchange.JSON, openApi));
    route("GET", "/health", this::health);
    route("GET", "/metrics", this::metrics);
    routeWithQuery("GET", "/v1/events", streams::all);
    routeWithQuery("GET", SUBSCRIPTIONS + "/*/events", streams::one);
  }

  private void route(String method, String path, Consumer<ClientCall> action) {
    routeWithQuery(
        method,
        path,
        call -> {
          call.exchange().query();
          action.accept(call);
        });
    if (method.equals("GET")) {
      route("HEAD", path, action); // The server leaves the body out.
    }
  }

  private void routeWithQuery(String method, String path, Consumer<ClientCall> action) {
    routes.computeIfAbsent(path, any -> new TreeMap<>()).put(method, action);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    WebExchange exchange = new WebExchange(request, response, callback, context);
    exchange.attempt(() -> dispatch(exchange));
    return true;
  }

  private void dispatch(WebExchange exchange) {
    Request request = exchange.request;
    checkOrigin(exchange);
    X509Certificate[] chain =
        request.getAttribute(EndPoint.SslSessionData.ATTRIBUTE)
                instanceof EndPoint.SslSessionData tls
            ? tls.peerCertificates()
            : null;
    ClientAuthenticator.Identity identity =
        authenticator.identify(
            chain == null ? List.of() : Arrays.asList(chain),
            request.getHeaders().getValuesList(HttpHeader.AUTHORIZATION),
            Instant.now());
    ClientQuota quota = identity.account().quota;
    quota.spendRequest();
    quota.checkUnread();
    exchange.chargeTo(quota);
    scheduler.checkOpen();
    if (requireNonNullElse(request.getHttpURI().getPath(), "").contains(";")) {
      // The server would cut the rest off, and so take two names for one.
      throw new HttpProblem(400, "A path has no semicolon. Leave it out.");
    }
    String path = requireNonNullElse(request.getHttpURI().getDecodedPath(), "");
    Matcher item = ITEM.matcher(path);
    boolean isItem = item.matches();
    Map<String, Consumer<ClientCall>> methods =
        routes.get(isItem ? item.group(1) + "/*" + requireNonNullElse(item.group(3), "") : path);
    if (methods == null) {
      throw new HttpProblem(404, "There is no such path. /openapi.json lists them.");
    }
    Consumer<ClientCall> action = methods.get(request.getMethod());
    if (action == null) {
      String allowed = String.join(", ", methods.keySet());
      exchange.response.getHeaders().put(HttpHeader.ALLOW, allowed);
      throw new HttpProblem(405, "This path takes " + allowed + ". Use one of those.");
    }
    action.accept(
        new ClientCall(
            exchange, identity.account(), identity.until(), isItem ? item.group(2) : ""));
  }

  /** A browser shows its user's certificate to a WebSocket or an image, whichever page has it. */
  private static void checkOrigin(WebExchange exchange) {
    String origin = exchange.header(HttpHeader.ORIGIN);
    String site = exchange.request.getHeaders().get("Sec-Fetch-Site");
    if ("cross-site".equals(site) || "same-site".equals(site)) {
      throw new HttpProblem(
          403, "A page of another origin may not call the gateway. Call it from a server.");
    } else if (origin != null
        && !withoutUsualPort(origin)
            .equalsIgnoreCase(withoutUsualPort("https://" + exchange.header(HttpHeader.HOST)))) {
      throw new HttpProblem(
          403, "A page of another origin may not call the gateway. Send no Origin.");
    }
  }

  private static String withoutUsualPort(String origin) {
    return origin.replaceFirst(":443$", "");
  }

  private void health(ClientCall call) {
    call.account().checkOperator();
    if (context.transfer().isClosing()) {
      throw new HttpProblem(503, "The runtime is closed. Start it again.");
    } else if (context.isBehind().getAsBoolean() || context.transfer().isFull()) {
      throw new HttpProblem(
          503, "The runtime is full. Look for a slow unit or output, or an outage of Kafka.");
    }
    call.exchange().answer(200, Map.of("status", "up"));
  }

  private void metrics(ClientCall call) {
    call.account().checkOperator();
    call.exchange()
        .answer(
            200,
            "text/plain; version=0.0.4; charset=utf-8",
            context.meters().scrape().getBytes(UTF_8));
  }

  /** Answers for what the server refuses before a request gets here. */
  boolean refuse(Request request, Response response, Callback callback) {
    int status = response.getStatus();
    String detail =
        switch (status) {
          case 414, 431 ->
              "The request's line and headers are too long. Create a subscription for a long selector.";
          case 500 -> "The gateway failed. Tell its operator.";
          default ->
              "The request is not HTTP/1.1 that the gateway takes. Check its path and headers.";
        };
    new WebExchange(request, response, callback, context)
        .refuse(new HttpProblem(status, detail), callback);
    return true;
  }

  /** Refuses new requests, and waits for those that are being carried out. */
  public void shut(Duration patience) {
    scheduler.shut(patience);
  }
}
