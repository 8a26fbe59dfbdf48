package io.defcon.gateway;

import static java.util.Objects.requireNonNull;

import io.defcon.gateway.internal.policy.PolicyRule;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/**
 * A party outside the JVM: its groups, how it proves who it is, and the policies that the host sets
 * for it. Immutable; each method returns a changed copy.
 */
public final class Client {
  final List<String> groups;
  final List<X500Principal> subjects;
  final List<String> tokens;
  final List<PolicyRule> policies;
  final @Nullable String defaultAudience;

  private Client(
      List<String> groups,
      List<X500Principal> subjects,
      List<String> tokens,
      List<PolicyRule> policies,
      @Nullable String defaultAudience) {
    this.groups = groups;
    this.subjects = subjects;
    this.tokens = tokens;
    this.policies = policies;
    this.defaultAudience = defaultAudience;
  }

  /** One in these groups. */
  public static Client in(String... groups) {
    return new Client(List.of(groups), List.of(), List.of(), List.of(), null);
  }

  /** It is whoever has a trusted authority's certificate with this subject, such as CN=acme. */
  public Client certificate(String subject) {
    X500Principal name;
    try {
      name = new X500Principal(subject);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "a certificate's subject is a distinguished name; write it as CN=acme or, in quotes, 'CN=acme,O=Acme'",
          e);
    }
    if (name.getName().isEmpty()) {
      throw new IllegalArgumentException("a certificate's subject is empty; write it as CN=acme");
    }
    return new Client(groups, plus(subjects, name), tokens, policies, defaultAudience);
  }

  /** It is whoever sends the token that has this {@linkplain BearerToken#sha256 hash}. */
  public Client token(String sha256) {
    if (!sha256.matches("\\p{XDigit}{64}")) {
      throw new IllegalArgumentException(
          "a token's SHA-256 has 64 hexadecimal digits; give the hash, and not the token");
    }
    return new Client(
        groups, subjects, plus(tokens, sha256.toLowerCase(Locale.ROOT)), policies, defaultAudience);
  }

  /** A policy that holds beside those that it installs, and that it cannot remove. */
  public Client policy(Policy policy) {
    return new Client(groups, subjects, tokens, plus(policies, policy.rule), defaultAudience);
  }

  /** Where an event goes that no policy for whole events matches. Without it, that is refused. */
  public Client defaultAudience(String audience) {
    return new Client(groups, subjects, tokens, policies, requireNonNull(audience));
  }

  private static <T> List<T> plus(List<T> list, T more) {
    return Stream.concat(list.stream(), Stream.of(requireNonNull(more))).toList();
  }
}
