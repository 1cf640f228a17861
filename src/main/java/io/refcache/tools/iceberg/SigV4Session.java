package io.refcache.tools.iceberg;

import com.google.common.collect.Maps;
import io.refcache.tools.MaintenanceException;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.auth.AuthSession;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/**
 * Signs requests that have no body, as AWS Glue and S3 Tables want them. It takes the properties of
 * Iceberg's own, whose module would bring Glue's, DynamoDB's and KMS's clients along.
 */
final class SigV4Session implements AuthSession {
  private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
  private final AwsCredentialsProvider keys;
  private final String service;
  private final String region;

  SigV4Session(Map<String, String> properties) {
    service = required(properties, "rest.signing-name", "glue");
    region = required(properties, "rest.signing-region", "eu-west-1");
    String id = properties.get("rest.access-key-id");
    String token = properties.get("rest.session-token");
    if (id == null) {
      keys = DefaultCredentialsProvider.builder().build();
    } else {
      String secret = required(properties, "rest.secret-access-key", "SECRET");
      keys =
          StaticCredentialsProvider.create(
              token == null
                  ? AwsBasicCredentials.create(id, secret)
                  : AwsSessionCredentials.create(id, secret, token));
    }
  }

  static boolean isAskedFor(Map<String, String> properties) {
    return "sigv4".equalsIgnoreCase(properties.get("rest.auth.type"))
        || Boolean.parseBoolean(properties.get("rest.sigv4-enabled"));
  }

  private static String required(Map<String, String> properties, String name, String example) {
    return Optional.ofNullable(properties.get(name))
        .orElseThrow(
            () ->
                new MaintenanceException(
                    "Signing with SigV4 needs a property such as " + name + "=" + example + "."));
  }

  @Override
  public HTTPRequest authenticate(HTTPRequest request) {
    SdkHttpRequest signed =
        signer
            .sign(
                sign ->
                    sign.identity(keys.resolveCredentials())
                        .request(
                            SdkHttpRequest.builder()
                                .method(SdkHttpMethod.fromValue(request.method().name()))
                                .uri(request.requestUri())
                                .build())
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region))
            .request();
    HTTPHeaders headers =
        HTTPHeaders.of(Maps.transformValues(signed.headers(), values -> values.get(0)));
    return ImmutableHTTPRequest.builder()
        .from(request)
        .headers(headers.putIfAbsent(request.headers()))
        .build();
  }

  @Override
  public void close() {}
}
