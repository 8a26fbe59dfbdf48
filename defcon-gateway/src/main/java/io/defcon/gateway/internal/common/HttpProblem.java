package io.defcon.gateway.internal.common;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A refusal, which the client gets as RFC 9457 problem details. */
public final class HttpProblem extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_QUOTED = 80;

  public final int status;
  public final transient Map<String, Object> members = new LinkedHashMap<>();
  private @Nullable String bearerError;

  /** The detail names the cause and the cure. */
  public HttpProblem(int status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  /** A 400 from a library's refusal, whose further lines only point at a column. */
  public static HttpProblem of(IllegalArgumentException refusal) {
    String line = String.valueOf(refusal.getMessage()).lines().findFirst().orElse("Refused");
    return new HttpProblem(
        400,
        Character.toUpperCase(line.charAt(0))
            + line.substring(1)
            + (line.endsWith(".") ? "" : "."));
  }

  public HttpProblem with(String member, Object value) {
    members.put(member, value);
    return this;
  }

  public HttpProblem withBearerError(String code) {
    bearerError = code;
    return this;
  }

  /** The {@code WWW-Authenticate} of a 401. */
  public String challenge() {
    return "Bearer realm=\"defcon\""
        + (bearerError == null ? "" : ", error=\"" + bearerError + '"');
  }

  /** The start of a client's text, for a detail. */
  public static String quote(String text) {
    return "'" + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + "'";
  }
}
