package io.refcache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.time.Duration;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A real MinIO on loopback, with one bucket. */
public final class Minio implements AutoCloseable {
  public static final String BUCKET = "lake";
  public static final String KEY = "root-key";
  public static final String SECRET = "root-secret";
  public static final String OPTIONS = "nessie.catalog.service.s3.default-options.";

  private final int port = Ports.free();
  private final Process process;

  public Minio() {
    var builder =
        new ProcessBuilder(
                Programs.require("minio").toString(),
                "server",
                "--quiet",
                "--address",
                "127.0.0.1:" + port,
                Reaper.temporaryFolder("minio").toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER",
                KEY,
                "MINIO_ROOT_PASSWORD",
                SECRET,
                "MINIO_BROWSER",
                "off",
                "MINIO_UPDATE",
                "off",
                "MINIO_CI_CD",
                "on"));
    process = Reaper.start(builder);
    try (S3Client s3 = root()) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(() -> s3.createBucket(bucket -> bucket.bucket(BUCKET)) != null);
    }
  }

  public int port() {
    return port;
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public S3Client root() {
    return client(AwsBasicCredentials.create(KEY, SECRET));
  }

  public S3Client client(AwsCredentials keys) {
    return S3Client.builder()
        .endpointOverride(URI.create(url()))
        .region(Region.US_EAST_1)
        .forcePathStyle(true)
        .credentialsProvider(StaticCredentialsProvider.create(keys))
        .httpClientBuilder(UrlConnectionHttpClient.builder())
        .build();
  }

  /** The settings that lead to this server, with its root keys. */
  public Map<String, String> options() {
    return Map.of(
        OPTIONS + "endpoint",
        url(),
        OPTIONS + "external-endpoint",
        url(),
        OPTIONS + "region",
        "us-east-1",
        OPTIONS + "path-style-access",
        "true",
        OPTIONS + "access-key",
        "urn:nessie-secret:quarkus:lake-key",
        "lake-key.name",
        KEY,
        "lake-key.secret",
        SECRET);
  }

  /** Gives a node the warehouse "lake" here, as its default, with vending and signing. */
  public NodeProcess serve(NodeProcess node) {
    return serveWithoutRole(node)
        .set(OPTIONS + "client-iam.enabled", true)
        .set(OPTIONS + "client-iam.assume-role", "arn:aws:iam::123456789012:role/lake");
  }

  public NodeProcess serveWithoutRole(NodeProcess node) {
    options().forEach(node::set);
    return node.environment("AWS_EC2_METADATA_DISABLED", "true")
        .set("nessie.catalog.default-warehouse", "lake")
        .set("nessie.catalog.warehouses.lake.location", "s3://" + BUCKET + "/warehouse");
  }

  /** Runs a test of src/it/engines on a node that uses this server, and says whether it passed. */
  public boolean runEngines(String script, NodeProcess node) {
    return runEngines(script, node, Map.of());
  }

  public boolean runEngines(String script, NodeProcess node, Map<String, String> variables) {
    var builder =
        new ProcessBuilder(
                Programs.require("pyiceberg-python").toString(), "-B", "src/it/engines/" + script)
            .redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.matches("(AWS|PYICEBERG)_.*"));
    builder
        .environment()
        .putAll(
            Map.of(
                "REFCACHE_URL",
                node.url(),
                "MINIO_URL",
                url(),
                "MINIO_KEY",
                KEY,
                "MINIO_SECRET",
                SECRET,
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_ENDPOINT_URL",
                url()));
    builder.environment().put("FSSPEC_S3_SKIP_INSTANCE_CACHE", "true");
    builder.environment().putAll(variables);
    Process python = Reaper.start(builder);
    python.inputReader(UTF_8).lines().forEach(System.out::println);
    return python.onExit().join().exitValue() == 0;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
