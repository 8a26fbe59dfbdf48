package io.defcon.gateway.internal.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.formats.files.Sha256;
import io.defcon.gateway.internal.common.HttpProblem;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/** Says which client a request is from. Filled before the server starts, and only read after. */
public final class ClientAuthenticator {
  public static final String ANONYMOUS = "anonymous";

  private static final String BEARER = "Bearer ";

  private final List<ClientAccount> accounts = new ArrayList<>();
  private final Map<X500Principal, ClientAccount> bySubject = new HashMap<>();

  /** By hash, so the time that a look-up takes tells nothing of a token. */
  private final Map<String, ClientAccount> byToken = new HashMap<>();

  private @Nullable ClientAccount anonymous;

  /** A client, and when its proof runs out. */
  public record Identity(ClientAccount account, Instant until) {}

  public void add(ClientAccount account, List<X500Principal> subjects, List<String> tokenHashes) {
    accounts.add(account);
    subjects.forEach(subject -> bySubject.put(subject, account));
    tokenHashes.forEach(token -> byToken.put(token, account));
    anonymous = account.isAnonymous ? account : anonymous;
  }

  /**
   * Every proof that is shown must hold, and name one client. A bad one is never taken as
   * anonymous. TLS has checked the chain, but a connection or a resumed session can outlast it.
   */
  public Identity identify(List<X509Certificate> chain, List<String> authorization, Instant now) {
    ClientAccount account = null;
    Instant until = Instant.MAX;
    if (!chain.isEmpty()) {
      for (X509Certificate certificate : chain) {
        Instant end = certificate.getNotAfter().toInstant();
        until = end.isBefore(until) ? end : until;
      }
      account = bySubject.get(chain.get(0).getSubjectX500Principal());
      if (now.isAfter(until)) {
        throw new HttpProblem(401, "Your certificate has expired. Connect again with a new one.");
      } else if (account == null) {
        throw new HttpProblem(
            401,
            "No client has your certificate's subject. Ask the operator to add it in this order: "
                + chain.get(0).getSubjectX500Principal().getName());
      }
    }
    for (String header : authorization) {
      ClientAccount holder = holderOf(header);
      if (account != null && !account.equals(holder)) {
        throw badToken("The request proves two different clients. Send one proof.");
      }
      account = holder;
    }
    account = account == null ? anonymous : account;
    if (account == null) {
      throw new HttpProblem(401, "Send a client certificate, or 'Authorization: Bearer TOKEN'.");
    }
    return new Identity(account, until);
  }

  private ClientAccount holderOf(String header) {
    if (header.equalsIgnoreCase(BEARER.strip())) {
      throw badToken("The token is empty. Write the header as 'Authorization: Bearer TOKEN'.");
    } else if (!header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      throw new HttpProblem(401, "Write the header as 'Authorization: Bearer TOKEN'.");
    }
    ClientAccount holder =
        byToken.get(Sha256.of(header.substring(BEARER.length()).strip().getBytes(UTF_8)));
    if (holder == null) {
      throw badToken("No client has this token. Check it, or ask the operator for one.");
    }
    return holder;
  }

  /** RFC 6750 has a code for this, and wants none where no token was shown. */
  private static HttpProblem badToken(String detail) {
    return new HttpProblem(401, detail).withBearerError("invalid_token");
  }

  public void forEach(Consumer<ClientAccount> action) {
    accounts.forEach(action);
  }
}
