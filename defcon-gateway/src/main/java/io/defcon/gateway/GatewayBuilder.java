package io.defcon.gateway;

import static java.util.Objects.requireNonNull;

import io.defcon.Tag;
import io.defcon.gateway.internal.auth.ClientAccount;
import io.defcon.gateway.internal.auth.ClientAuthenticator;
import io.defcon.gateway.internal.auth.ClientSettings;
import io.defcon.gateway.internal.auth.GroupRights;
import io.defcon.gateway.internal.common.GatewayContext;
import io.defcon.gateway.internal.common.GatewayMeters;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.http.WebServer;
import io.defcon.gateway.internal.policy.PolicyStore;
import io.defcon.gateway.internal.stream.OpenStreams;
import io.defcon.gateway.tls.Certified;
import io.defcon.host.Defcon;
import io.defcon.host.Simulation;
import io.defcon.internal.transfer.EventTransfer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;

/**
 * Describes a {@link Gateway}. Name a group before the audiences and clients that have it, and an
 * audience before the clients that publish to it. Each method throws {@link
 * IllegalArgumentException} for what is wrong. Not thread-safe.
 */
public final class GatewayBuilder {
  private static final int USUAL_PORT = 8443;
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_.-]{0,63}");

  private final Certified server;
  private final Path state;
  private final List<X509Certificate> authorities = new ArrayList<>();
  private final Map<String, Group> groups = new HashMap<>();
  private final Map<String, Tag> audiences = new HashMap<>();
  private final Map<String, Client> clients = new LinkedHashMap<>();
  private final Map<Object, String> proofs = new HashMap<>();
  private final Map<GatewayLimit, Integer> changedLimits = new EnumMap<>(GatewayLimit.class);
  private InetSocketAddress address =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), USUAL_PORT);
  private Consumer<String> listener =
      notice -> System.getLogger("io.defcon.gateway").log(System.Logger.Level.WARNING, notice);

  private BooleanSupplier behind = () -> false;

  GatewayBuilder(Certified server, Path state) {
    this.server = requireNonNull(server);
    this.state = requireNonNull(state);
  }

  /** The port, 8443 by default. With 0 the system picks a free one. */
  public GatewayBuilder port(int port) {
    address = new InetSocketAddress(address.getAddress(), port);
    return this;
  }

  /** The address to listen on. By default only this machine can connect. */
  public GatewayBuilder host(InetAddress host) {
    address = new InetSocketAddress(requireNonNull(host), address.getPort());
    return this;
  }

  /** Takes these authorities' word for clients' certificates. Each can vouch for any subject. */
  public GatewayBuilder trust(List<X509Certificate> clientAuthorities) {
    authorities.addAll(List.copyOf(clientAuthorities));
    return this;
  }

  /** Adds a group. */
  public GatewayBuilder group(String name, Group group) {
    groups.put(fresh("group", name, groups), requireNonNull(group));
    return this;
  }

  /** Adds an audience: a name for policies to use, and a tag that all these groups may read. */
  public GatewayBuilder audience(String name, Tag tag, String... members) {
    if (name.equals(Policy.PUBLIC)) {
      throw new IllegalArgumentException("'public' is everyone already; choose another name");
    } else if (audiences.containsValue(tag)) {
      throw new IllegalArgumentException(
          "another audience has this tag, and each would read the other's events; give each its own");
    }
    List.of(members).forEach(this::known);
    audiences.put(fresh("audience", name, audiences), requireNonNull(tag));
    List.of(members).forEach(member -> groups.put(member, known(member).read(tag)));
    return this;
  }

  /** Adds a client. Its name is for reports, and for its policies in the state folder. */
  public GatewayBuilder client(String name, Client client) {
    if (name.equals(ClientAuthenticator.ANONYMOUS)) {
      throw new IllegalArgumentException(
          "'anonymous' is whoever shows no proof; choose another name");
    } else if (client.subjects.isEmpty() && client.tokens.isEmpty()) {
      throw new IllegalArgumentException(
          "the client '" + name + "' cannot prove who it is; give it a certificate or a token");
    }
    return add(fresh("client", name, clients), client);
  }

  /** Lets in whoever shows no certificate and no token. They all share one client's limits. */
  public GatewayBuilder anonymous(Client client) {
    if (!client.subjects.isEmpty() || !client.tokens.isEmpty()) {
      throw new IllegalArgumentException(
          "an anonymous client has no certificate or token; remove it");
    } else if (rights(client).operates()) {
      throw new IllegalArgumentException(
          "an anonymous client cannot be an operator; take it out of that group");
    }
    return add(ClientAuthenticator.ANONYMOUS, client);
  }

  private GatewayBuilder add(String name, Client client) {
    Set<String> permitted = rights(client).audiences();
    for (String audience : permitted) {
      if (!audience.equals(Policy.PUBLIC) && !audiences.containsKey(audience)) {
        throw new IllegalArgumentException(
            "a group of '"
                + name
                + "' publishes to '"
                + audience
                + "', which is no audience; add it first");
      }
    }
    Stream.concat(
            client.policies.stream().map(policy -> policy.audience),
            Stream.ofNullable(client.defaultAudience))
        .filter(audience -> !permitted.contains(audience))
        .findFirst()
        .ifPresent(
            audience -> {
              throw new IllegalArgumentException(
                  "no group of '" + name + "' may publish to '" + audience + "'; let one");
            });
    List<Object> own =
        Stream.<Object>concat(client.subjects.stream(), client.tokens.stream()).toList();
    for (Object proof : own) {
      if (proofs.containsKey(proof)) {
        throw new IllegalArgumentException(
            "'"
                + proofs.get(proof)
                + "' has this certificate or token too; give each client its own");
      }
    }
    own.forEach(proof -> proofs.put(proof, name));
    clients.put(name, client);
    return this;
  }

  /** Changes a limit. */
  public GatewayBuilder limit(GatewayLimit limit, int value) {
    changedLimits.put(limit, LimitValues.checked(limit, value));
    return this;
  }

  /**
   * Who hears of streams that are cut off, of policies that match nothing and of failures, one line
   * each. Of a client's text a line has only a policy's name and paths, without control characters.
   * It must not block. By default they are logged.
   */
  public GatewayBuilder listener(Consumer<String> notices) {
    listener = requireNonNull(notices);
    return this;
  }

  /**
   * Treats the runtime as full while this is true. A host with a slow port handler says here when
   * that is behind. Many threads call it, before each batch.
   */
  public GatewayBuilder pauseWhile(BooleanSupplier isBehind) {
    behind = requireNonNull(isBehind);
    return this;
  }

  /**
   * Starts it.
   *
   * @throws IOException if it cannot listen, or its state is damaged or in use
   */
  public Gateway build(Defcon defcon) throws IOException {
    if (defcon instanceof Simulation) {
      throw new IllegalArgumentException("a simulation has one thread; use a threaded runtime");
    } else if (authorities.isEmpty()
        && proofs.keySet().stream().anyMatch(X500Principal.class::isInstance)) {
      throw new IllegalArgumentException(
          "a client has a certificate, and no authority is trusted to issue one; add the clients' CA, which is 'client-ca' in a deployment file");
    }
    Instant expiry = server.chain().get(0).getNotAfter().toInstant();
    if (expiry.isBefore(Instant.now())) {
      throw new IllegalArgumentException(
          "the gateway's certificate expired at " + expiry + "; give it a new one");
    }
    GatewayContext context =
        new GatewayContext(
            defcon,
            EventTransfer.of(defcon),
            new LimitValues(changedLimits),
            new GatewayMeters(defcon),
            behind,
            listener);
    PolicyStore store = new PolicyStore(state);
    int subscribers =
        (int) clients.values().stream().filter(one -> rights(one).subscribes()).count();
    OpenStreams openStreams = new OpenStreams(context, subscribers);
    ClientAuthenticator authenticator = new ClientAuthenticator();
    try {
      store.reconcile(publishers(), listener);
      for (Map.Entry<String, Client> entry : clients.entrySet()) {
        Client client = entry.getValue();
        ClientSettings settings =
            new ClientSettings(
                entry.getKey(),
                client.groups,
                rights(client),
                client.policies,
                client.defaultAudience);
        authenticator.add(
            new ClientAccount(settings, audiences, context, store, openStreams),
            client.subjects,
            client.tokens);
      }
      WebServer web = new WebServer(address, server, authorities, authenticator, context);
      InetSocketAddress bound = new InetSocketAddress(address.getAddress(), web.start());
      return new Gateway(context, store, openStreams, authenticator, web, bound);
    } catch (IOException | RuntimeException e) {
      openStreams.close(Duration.ZERO, true);
      authenticator.forEach(ClientAccount::close);
      store.close();
      throw e;
    }
  }

  /** For each named publisher, whether its events are taken even if it has installed no policy. */
  private Map<String, Boolean> publishers() {
    Map<String, Boolean> publishers = new LinkedHashMap<>();
    clients.forEach(
        (name, client) -> {
          if (!name.equals(ClientAuthenticator.ANONYMOUS)
              && !rights(client).audiences().isEmpty()) {
            publishers.put(
                name,
                client.defaultAudience != null
                    || client.policies.stream().anyMatch(policy -> policy.fields.isEmpty()));
          }
        });
    return publishers;
  }

  private GroupRights rights(Client client) {
    return client.groups.stream()
        .map(name -> known(name).rights)
        .reduce(GroupRights.NONE, GroupRights::plus);
  }

  private Group known(String name) {
    Group group = groups.get(name);
    if (group == null) {
      throw new IllegalArgumentException("there is no group '" + name + "'; add it first");
    }
    return group;
  }

  private static String fresh(String kind, String name, Map<String, ?> taken) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "the name of each "
              + kind
              + " has up to 64 letters, digits, dots, hyphens and underscores");
    } else if (taken.containsKey(name)) {
      throw new IllegalArgumentException(
          "the " + kind + " '" + name + "' is there already; keep one");
    }
    return name;
  }
}
