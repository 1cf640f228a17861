package io.refcache.iceberg.warehouse;

import io.refcache.settings.WarehouseSettings;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.signer.AwsS3V4Signer;
import software.amazon.awssdk.auth.signer.params.AwsS3V4SignerParams;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;

/**
 * The AWS clients of one warehouse, made from the server's settings alone. Making them may block.
 */
final class S3Clients {
  final Region region;
  final AwsCredentialsProvider credentials;
  final StsClient sts;
  final S3Client s3;
  final SdkHttpClient.Builder<?> http;

  S3Clients(WarehouseSettings settings, Duration timeout) {
    http = UrlConnectionHttpClient.builder().connectionTimeout(timeout).socketTimeout(timeout);
    String endpoint = settings.option("endpoint");
    String regionName = settings.option("region");
    // Other stores have no regions, but the signature needs one.
    region =
        regionName != null
            ? Region.of(regionName)
            : endpoint != null ? Region.US_EAST_1 : new DefaultAwsRegionProviderChain().getRegion();
    AwsCredentialsProvider own = ownCredentials(settings);
    sts = build(StsClient.builder(), settings.stsEndpoint(), own, timeout);
    credentials =
        settings.flag("server-iam.enabled", false)
            ? StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts)
                .refreshRequest(
                    role(settings, "server-iam.")
                        .policy(settings.option("server-iam.policy"))
                        .build())
                .build()
            : own;
    // Some stores refuse a chunked body or the newer checksums, and want MD5 for a bulk deletion.
    s3 =
        build(
            S3Client.builder()
                .forcePathStyle(settings.flag("path-style-access", false))
                .serviceConfiguration(store -> store.chunkedEncodingEnabled(false))
                .addPlugin(LegacyMd5Plugin.create())
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED),
            endpoint,
            credentials,
            timeout);
  }

  // The newer signer cannot sign an upload with a trailer unless it has the body.
  @SuppressWarnings("deprecation")
  SdkHttpFullRequest sign(
      AwsCredentials keys, SdkHttpMethod method, URI uri, Map<String, List<String>> headers) {
    return AwsS3V4Signer.create()
        .sign(
            SdkHttpFullRequest.builder().method(method).uri(uri).headers(headers).build(),
            AwsS3V4SignerParams.builder()
                .awsCredentials(keys)
                .signingName("s3")
                .signingRegion(region)
                .doubleUrlEncode(false)
                .normalizePath(false)
                .build());
  }

  static AssumeRoleRequest.Builder role(WarehouseSettings settings, String prefix) {
    Map<String, String> options = settings.options();
    return AssumeRoleRequest.builder()
        .roleArn(options.get(prefix + "assume-role"))
        .externalId(options.get(prefix + "external-id"))
        .roleSessionName(options.getOrDefault(prefix + "role-session-name", "refcache"))
        .durationSeconds(
            (int)
                Duration.parse(options.getOrDefault(prefix + "session-duration", "PT1H"))
                    .toSeconds());
  }

  private static AwsCredentialsProvider ownCredentials(WarehouseSettings settings) {
    String key = settings.option("access-key.name");
    String type =
        settings.options().getOrDefault("auth-type", key == null ? "APPLICATION_GLOBAL" : "STATIC");
    return type.equals("STATIC")
        ? StaticCredentialsProvider.create(
            AwsBasicCredentials.create(key, settings.option("access-key.secret")))
        : DefaultCredentialsProvider.builder().build();
  }

  private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(
      B builder, @Nullable String endpoint, AwsCredentialsProvider signedBy, Duration timeout) {
    return builder
        .region(region)
        .credentialsProvider(signedBy)
        .endpointOverride(endpoint == null ? null : URI.create(endpoint))
        .httpClientBuilder(http)
        .overrideConfiguration(calls -> calls.apiCallTimeout(timeout))
        .build();
  }
}
