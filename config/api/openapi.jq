# Lists the routes, parameters and keys that an OpenAPI document declares.

def keys_of($prefix):
  (.enum[]? | "\($prefix) = \(.)"),
  (.properties // {} | to_entries[] | "\($prefix).\(.key)" as $key | $key, (.value | keys_of($key))),
  (.items // empty | keys_of("\($prefix)[]")),
  (.additionalProperties | objects | keys_of("\($prefix).*")),
  (.oneOf[]? | keys_of($prefix));

(.components.schemas | to_entries[] | .key as $name | .value | keys_of("body \($name) ")),
(.paths | to_entries[] | .key as $path | .value | del(.parameters) | to_entries[]
  | "\(.key | ascii_upcase) \($path)" as $route | .value
  | "route \($route)",
    (.parameters[]?.name // empty | "route \($route) \(.)"),
    (.requestBody.content[]?.schema | keys_of("body \($route) request ")),
    (.responses[].content[]?.schema | keys_of("body \($route) response ")))
