package io.refcache.settings;

import static io.refcache.settings.Settings.PERSIST;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How nodes find and trust each other.
 *
 * @param ownAddress where peers reach this node; null if it must find that out by the service names
 * @param trustedCertificates null when peers talk without TLS
 */
public record PeerSettings(
    List<ServiceName> serviceNames,
    List<String> tokens,
    Duration lookupInterval,
    Duration leaseTerm,
    @Nullable ServiceName ownAddress,
    @Nullable Path trustedCertificates,
    @Nullable String serverName) {
  /** In a list of tokens, stands for the secret in the database. No token has a space. */
  public static final String FROM_DATABASE = "from database";

  private static final String INVALIDATIONS = PERSIST + "cache-invalidations.";

  static PeerSettings read(SettingsReader reader) {
    int port =
        requireNonNullElse(
            reader.parse("quarkus.management.port", Parsers.integer(1, 65535)), 9000);
    ServiceName bound =
        reader.parse("quarkus.management.host", host -> ServiceName.parse(host, port));
    List<ServiceName> names =
        reader.optional(
            INVALIDATIONS + "service-names",
            text -> Parsers.list(text).stream().map(name -> ServiceName.parse(name, port)).toList(),
            "Where all nodes, this one too, are found: DNS names or addresses, each with an optional"
                + " `:port` (default: this node's management port) and leading `=`. Unset: a node"
                + " advertises the address that its management port is bound to.");
    ServiceName address =
        reader.optional(
            "refcache.peers.address",
            text -> ServiceName.parse(text, port),
            "Where peers reach this node's management port, with an optional `:port`. The chart sets"
                + " the pod's address. Unset: the node finds itself among the service names.");
    if (address != null && isWildcard(address)) {
      reader.problem(
          "refcache.peers.address", "must be one address, at which peers reach this node");
    } else if (address == null
        && (names == null || names.isEmpty())
        && bound != null
        && !isWildcard(bound)) {
      address = bound;
    }
    List<String> tokens = readTokens(reader);
    Duration lookupInterval =
        reader.read(
            INVALIDATIONS + "service-name-lookup-interval",
            "PT10S",
            Parsers.durationFrom(Duration.ofMillis(100)),
            "How often the service names are resolved.");
    Duration term =
        reader.read(
            "refcache.lease.term",
            "PT2S",
            Parsers.durationFrom(Duration.ofMillis(200)),
            "How long a node may answer from its ref cache without a renewal. A silent peer delays"
                + " writes once, by up to one and a half terms.");
    Path trusted =
        reader.optional(
            "refcache.peers.tls.trusted-certificates",
            Parsers::readableFile,
            "A PEM file. When it is set, peers are called over TLS and checked against it.");
    String serverName =
        reader.optional(
            "refcache.peers.tls.server-name",
            Function.identity(),
            "The name in the peers' certificates. Unset: their address must be in them.");
    if (serverName != null && trusted == null) {
      reader.problem(
          "refcache.peers.tls.server-name", "needs refcache.peers.tls.trusted-certificates");
    }
    return new PeerSettings(
        requireNonNullElse(names, List.of()),
        tokens,
        lookupInterval,
        term,
        address,
        trusted,
        serverName);
  }

  private static boolean isWildcard(ServiceName name) {
    return name.host().matches("[0.:]+");
  }

  static List<String> readTokens(SettingsReader reader) {
    String name = INVALIDATIONS + "valid-tokens";
    String text =
        reader.secret(
            name,
            "Tokens for the management routes. The first is used, and all are accepted. Unset: a"
                + " secret that was generated into the database, for which `from database` stands in a list.");
    List<String> tokens = Parsers.list(requireNonNullElse(text, ""));
    if (!tokens.stream()
        .allMatch(token -> token.matches("\\p{Graph}+") || token.equals(FROM_DATABASE))) {
      reader.problem(name, "a token is printable ASCII without spaces");
    }
    return tokens;
  }

  /** Without the tokens. */
  @Override
  public String toString() {
    return "PeerSettings" + serviceNames;
  }
}
