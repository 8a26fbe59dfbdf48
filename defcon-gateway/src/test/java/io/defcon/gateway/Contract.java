package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Holds what the gateway says in any test against its OpenAPI document. */
final class Contract {
  static final JsonNode DOCUMENT = read();
  private static final Map<JsonNode, JsonSchema> SCHEMAS = new ConcurrentHashMap<>();

  private Contract() {}

  private static JsonNode read() {
    try (InputStream in = Gateway.class.getResourceAsStream("openapi.json")) {
      return Peer.JSON.readTree(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void check(String method, String path, Peer.Reply reply) {
    String template =
        path.replaceFirst("\\?.*", "")
            .replaceFirst("^(/v1/subscriptions)/[^/]+", "$1/{id}")
            .replaceFirst("^(/v1/policies)/[^/]+", "$1/{name}");
    JsonNode responses =
        DOCUMENT
            .path("paths")
            .path(template)
            .path(method.toLowerCase(Locale.ROOT))
            .path("responses");
    JsonNode response = responses.path(String.valueOf(reply.status()));
    if (reply.status() >= 400) {
      response = DOCUMENT.at("/components/responses/Other");
    }
    assertThat(response.isMissingNode()).as("%s %s: %s", method, path, reply).isFalse();
    if (response.has("content") && !method.equals("HEAD")) {
      String type = reply.header("Content-Type").replaceFirst(";.*", "");
      JsonNode schema = response.get("content").path(type).get("schema");
      assertThat(schema).as("%s: %s", path, reply).isNotNull();
      if (type.endsWith("json")) {
        validate(schema, reply.json());
      }
    }
  }

  static JsonNode checkMessage(JsonNode message) {
    validate(DOCUMENT.at("/components/schemas/Message"), message);
    return message;
  }

  private static void validate(JsonNode schema, JsonNode value) {
    JsonSchema compiled =
        SCHEMAS.computeIfAbsent(
            schema,
            any -> {
              ObjectNode whole = Peer.JSON.createObjectNode();
              whole.putArray("allOf").add(schema);
              whole.set("components", DOCUMENT.get("components"));
              return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V4).getSchema(whole);
            });
    assertThat(compiled.validate(value)).isEmpty();
  }
}
