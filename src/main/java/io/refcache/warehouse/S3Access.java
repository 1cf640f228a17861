package io.refcache.warehouse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.refcache.cache.SingleFlight;
import io.refcache.settings.WarehouseSettings;
import io.refcache.support.Heap;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.signer.AwsS3V4Signer;
import software.amazon.awssdk.auth.signer.params.AwsS3V4SignerParams;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.http.SdkHttpMethod;

/**
 * Lets clients reach one table's files on S3: with credentials of their own, or with signed
 * requests.
 */
public final class S3Access {
  private final WarehouseSettings settings;
  private final Location root;
  private final Supplier<S3Clients> clients;
  private final StorageCalls calls;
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

  public boolean signs() {
    return settings.flag("request-signing-enabled", true);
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
  @SuppressWarnings(
      "deprecation") // The newer signer cannot sign an upload with a trailer unless it has the
  // body.
  public Map<String, List<String>> sign(
      Grant grant, String method, URI uri, Map<String, List<String>> headers) {
    S3Clients aws = calls.call(StorageCalls.Kind.CREDENTIALS, clients::get);
    var request = new S3Request(settings, root.bucket(), aws.region.id(), method, uri, headers);
    request.requireAllowedBy(grant);
    // Where there is a session policy, the store enforces the grant a second time.
    AwsCredentials keys =
        vends()
            ? session(grant).keys()
            : calls.call(StorageCalls.Kind.CREDENTIALS, aws.credentials::resolveCredentials);
    var unsigned =
        SdkHttpFullRequest.builder()
            .method(SdkHttpMethod.fromValue(method))
            .uri(uri)
            .headers(request.headersToSign())
            .build();
    return AwsS3V4Signer.create()
        .sign(
            unsigned,
            AwsS3V4SignerParams.builder()
                .awsCredentials(keys)
                .signingName("s3")
                .signingRegion(aws.region)
                .doubleUrlEncode(false)
                .normalizePath(false)
                .build())
        .headers();
  }

  private Session session(Grant grant) {
    Session recent = sessions.getIfPresent(grant);
    return recent != null
        ? recent
        : calling.run(
            grant,
            () -> {
              String policy =
                  SessionPolicy.of(
                      grant, root, settings.options().getOrDefault("client-iam.assume-role", ""));
              var issued =
                  calls.call(
                      StorageCalls.Kind.CREDENTIALS,
                      () ->
                          clients
                              .get()
                              .sts
                              .assumeRole(
                                  S3Clients.role(settings, "client-iam.").policy(policy).build())
                              .credentials());
              var session =
                  new Session(
                      AwsSessionCredentials.create(
                          issued.accessKeyId(), issued.secretAccessKey(), issued.sessionToken()),
                      issued.expiration(),
                      UUID.randomUUID().toString());
              sessions.put(grant, session);
              return session;
            });
  }
}
