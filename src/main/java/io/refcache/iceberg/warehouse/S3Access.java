package io.refcache.iceberg.warehouse;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.refcache.cluster.cache.SingleFlight;
import io.refcache.model.StorageRefusedException;
import io.refcache.settings.WarehouseSettings;
import io.refcache.support.Heap;
import io.refcache.support.NonBlocking;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jboss.logging.Logger;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;

/**
 * Lets clients reach one table's files on S3: with credentials of their own, or with signed
 * requests.
 */
public final class S3Access {
  private static final Logger LOG = Logger.getLogger(S3Access.class);

  private final WarehouseSettings settings;
  private final Location root;
  private final Supplier<S3Clients> clients;
  private final StorageCalls calls;
  private final Map<String, Optional<String>> flaws = new ConcurrentHashMap<>();
  private final SingleFlight<String, Optional<String>> checking = new SingleFlight<>();
  private final SingleFlight<Grant, Session> calling = new SingleFlight<>();

  /** Each for half its life, so that a client never gets one that is about to expire. */
  private final Cache<Grant, Session> sessions =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(Heap.share(256 << 10, 10_000))
          .<Grant, Session>expireAfter(
              Expiry.creating(
                  (grant, session) ->
                      Duration.between(Instant.now(), session.expiry()).dividedBy(2)))
          .build();

  private record Session(AwsSessionCredentials keys, Instant expiry, String id) {}

  S3Access(
      WarehouseSettings settings, Location root, Supplier<S3Clients> clients, StorageCalls calls) {
    this.settings = settings;
    this.root = root;
    this.clients = clients;
    this.calls = calls;
  }

  public boolean vends() {
    return settings.flag("client-iam.enabled", false);
  }

  /** With access rules on, the server's own keys sign only if that is asked for. */
  public boolean signs(boolean rulesOn) {
    return settings.flag("request-signing-enabled", !rulesOn || hasRole());
  }

  /** Whether credentials can keep a writer to some directories. Blocks the first time. */
  public boolean confinesWriters() {
    return flaw(
            "vends no credentials that write",
            checks -> {
              var only = List.of(StoreChecks.directoryIn(checkFolder()));
              return checks.ofCredentials(
                  session(new Grant("", List.of(), List.of(), only, false, "")).keys());
            })
        .isEmpty();
  }

  private boolean hasRole() {
    return vends() || settings.option("client-iam.assume-role") != null;
  }

  /** Temporary credentials, under Iceberg's names. Blocks unless they were vended recently. */
  public Map<String, String> credentials(Grant grant) {
    Session session = session(grant);
    return new TreeMap<>(
        Map.of(
            "s3.access-key-id",
            session.keys().accessKeyId(),
            "s3.secret-access-key",
            session.keys().secretAccessKey(),
            "s3.session-token",
            session.keys().sessionToken(),
            "s3.session-token-expires-at-ms",
            Long.toString(session.expiry().toEpochMilli())));
  }

  /** Differs between grants, and changes when {@link #credentials} does. Blocks as that does. */
  public String sessionId(Grant grant) {
    return session(grant).id();
  }

  /** The headers that make a request valid, if the grant allows it. May block. */
  public Map<String, List<String>> sign(
      Grant grant, String method, URI uri, Map<String, List<String>> headers) {
    S3Clients aws = calls.call(StorageCalls.Kind.CREDENTIALS, clients::get);
    var request = new S3Request(settings, root.bucket(), aws.region.id(), method, uri, headers);
    request.requireAllowedBy(grant);
    if (grant.createOnly() && !request.isRead()) {
      flaw("signs no uploads", checks -> checks.ofSignatures(!hasRole()))
          .ifPresent(
              flaw -> {
                throw new ForbiddenException("%s", flaw);
              });
    }
    // Some stores obey headers that the client adds later, and only a session confines those.
    AwsCredentials keys =
        hasRole()
            ? session(request.isRead() ? grant.onlyReads() : grant.onlyWrites()).keys()
            : !request.isRead() && obeysUnsignedHeaders()
                ? sessionWithoutRole(grant.onlyWrites())
                : calls.call(StorageCalls.Kind.CREDENTIALS, aws.credentials::resolveCredentials);
    return aws.sign(keys, SdkHttpMethod.fromValue(method), uri, request.headersToSign(grant))
        .headers();
  }

  private boolean obeysUnsignedHeaders() {
    return once("unsigned headers", StoreChecks::ofUnsignedHeaders).isPresent();
  }

  /** MinIO gives a user's own keys a session, and needs no role for it. */
  private AwsCredentials sessionWithoutRole(Grant grant) {
    try {
      return session(grant).keys();
    } catch (StorageRefusedException e) {
      throw new ForbiddenException(
          "The store obeys headers that are not signed, so an upload is signed only with a session, which the server did not get. %s Give it keys that may call AssumeRole, or accept that an upload can reach all that they do with store-checks-enabled=false.",
          e.getMessage());
    }
  }

  private interface Check {
    Optional<String> run(StoreChecks checks) throws IOException;
  }

  /** What a check has found, with its consequence for limited callers. */
  private Optional<String> flaw(String consequence, Check check) {
    return once(
        consequence,
        checks -> {
          Optional<String> flaw =
              check
                  .run(checks)
                  .map(
                      cause ->
                          "The warehouse '%s' %s for callers whom the access rules limit. %s, or accept that with store-checks-enabled=false."
                              .formatted(settings.name(), consequence, cause));
          flaw.ifPresent(LOG::warn);
          return flaw;
        });
  }

  /** Runs a check once, unless it fails. Amazon documents all that is checked. */
  private Optional<String> once(String name, Check check) {
    if (settings.isOnAmazon() || !settings.flag("store-checks-enabled", true)) {
      return Optional.empty();
    } else if (!flaws.containsKey(name)) {
      NonBlocking.beforeBlocking();
      return checking.run(
          name,
          () -> {
            Optional<String> flaw =
                calls.call(
                    StorageCalls.Kind.CREDENTIALS,
                    () -> check.run(new StoreChecks(clients.get(), checkFolder())));
            flaws.put(name, flaw);
            return flaw;
          });
    }
    return requireNonNull(flaws.get(name));
  }

  /** Its name is hidden, so it is no sign of life. */
  private Location checkFolder() {
    return new Location(SignsOfLife.folderOf(root) + "/.checks");
  }

  private Session session(Grant grant) {
    Session recent = sessions.getIfPresent(grant);
    return recent != null ? recent : calling.run(grant, () -> assumeRole(grant));
  }

  private Session assumeRole(Grant grant) {
    String role = settings.options().getOrDefault("client-iam.assume-role", "");
    String policy = SessionPolicy.of(grant, root, role);
    var request = S3Clients.role(settings, "client-iam.").policy(policy).build();
    var issued =
        calls.call(
            StorageCalls.Kind.CREDENTIALS,
            () -> clients.get().sts.assumeRole(request).credentials());
    var keys =
        AwsSessionCredentials.create(
            issued.accessKeyId(), issued.secretAccessKey(), issued.sessionToken());
    var session = new Session(keys, issued.expiration(), UUID.randomUUID().toString());
    sessions.put(grant, session);
    return session;
  }
}
