package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.gateway.internal.stream.CloseReason;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenApiTest extends Fleet {
  @Test
  void theDocumentIsValidAndHasExactlyTheRoutes() throws IOException {
    start();

    SwaggerParseResult parsed =
        new OpenAPIV3Parser().readContents(a.get("/openapi.json").expect(200).body());

    assertThat(parsed.getMessages()).isEmpty();
    Set<String> described = new HashSet<>();
    parsed
        .getOpenAPI()
        .getPaths()
        .forEach(
            (path, item) ->
                item.readOperationsMap()
                    .keySet()
                    .forEach(method -> described.add(method + path.replaceAll("\\{\\w+}", "*"))));
    Set<String> served = new HashSet<>();
    gateway.server.router.routes.forEach(
        (path, methods) -> methods.keySet().forEach(method -> served.add(method + path)));
    // The document says once that every GET but a stream's has its HEAD.
    served.removeIf(route -> route.startsWith("HEAD") && !route.endsWith("/health"));
    assertThat(described).isEqualTo(served);
    assertThat(Contract.DOCUMENT.at("/components/schemas/Closed/properties/reason/enum"))
        .map(JsonNode::asText)
        .isEqualTo(Stream.of(CloseReason.values()).map(CloseReason::reason).toList());
  }

  @Test
  void healthAnswersHeadAsItDoesGet() throws IOException {
    start();

    Peer.Reply reply = operator.send("HEAD", "/health", BodyPublishers.noBody()).expect(200);

    assertThat(reply.body()).isEmpty();
    assertThat(reply.header("Content-Length"))
        .isEqualTo(String.valueOf(operator.get("/health").body().length()));
    a.send("HEAD", "/health", BodyPublishers.noBody()).expect(403);
    a.send("HEAD", "/v1/events", BodyPublishers.noBody()).expect(405);
    defcon.close();
    operator.send("HEAD", "/health", BodyPublishers.noBody()).expect(503);
  }

  @Test
  void theMetricsCountAndNameNoClient() throws IOException {
    startOpen(builder());
    a.watch("secret = 1");
    publish("[{`n`: 1}, {`n`: 2}]");
    nobody.get("/v1/me");

    assertThat(operator.get("/metrics").expect(200).body())
        .contains(
            "defcon_gateway_published_events_total 2",
            "defcon_gateway_streams 1",
            "defcon_gateway_subscriptions 1",
            "defcon_gateway_responses_total{status=\"401\"} 1",
            "defcon_runtime_backlog_events")
        .doesNotContain("fleet", "secret");
  }
}
