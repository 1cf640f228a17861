package io.refcache.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Spark with two branches. In a statement, MAIN and DEV are one table on them. */
abstract class OnTwoBranches {
  private static final String API =
      Objects.requireNonNull(System.getenv("CATALOG_URLS"), "Use src/it/run").split(",", -1)[0];
  private static final String ROOT = API.replace("/api/v2", "");
  private static final HttpClient HTTP =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  static SparkSession spark;

  final String main = "main-" + UUID.randomUUID();
  final String dev = "dev-" + UUID.randomUUID();

  @BeforeAll
  static void start() {
    var builder =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.log.level", "WARN")
            .config("spark.sql.shuffle.partitions", 1)
            // The older classes need a flag of the JVM.
            .config("spark.sql.datetime.java8API.enabled", true)
            .config("spark.sql.warehouse.dir", "target/spark-warehouse")
            .config("spark.sql.sources.partitionOverwriteMode", "dynamic")
            .config(
                "spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
    // Two names for one catalog.
    for (String catalog : List.of("spark.sql.catalog.lake", "spark.sql.catalog.planned")) {
      builder
          .config(catalog, "org.apache.iceberg.spark.SparkCatalog")
          .config(catalog + ".type", "rest")
          .config(catalog + ".uri", ROOT + "/iceberg")
          .config(catalog + ".warehouse", "spark")
          .config(catalog + ".io-impl", "org.apache.iceberg.hadoop.HadoopFileIO")
          .config(catalog + ".cache-enabled", false);
    }
    spark = builder.config("spark.sql.catalog.planned.scan-planning-mode", "server").getOrCreate();
    spark.sql("CREATE NAMESPACE IF NOT EXISTS lake.merges");
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  List<String> sql(String statement) {
    return spark
        .sql(statement.replace("MAIN", name(main)).replace("DEV", name(dev)))
        .collectAsList()
        .stream()
        .map(row -> row.mkString(" "))
        .sorted()
        .toList();
  }

  static String name(String branch) {
    return "lake.merges.`t@" + branch + "`";
  }

  static void branch(String name, String from) {
    assertThat(
            post(
                "/api/v2/trees?type=BRANCH&name=" + name,
                "{\"type\": \"DETACHED\", \"hash\": \"" + head(from) + "\"}"))
        .isEmpty();
  }

  static String merge(String source, String target) {
    return post(
        "/api/v2/trees/" + target + "@" + head(target) + "/history/merge",
        "{\"fromRefName\": \"%s\", \"fromHash\": \"%s\"}".formatted(source, head(source)));
  }

  String revert(String commit) {
    return post("/api/revert", "{\"branch\": \"%s\", \"hash\": \"%s\"}".formatted(main, commit));
  }

  static String head(String branch) {
    return Pattern.compile("\\p{XDigit}{64}")
        .matcher(send(HttpRequest.newBuilder(URI.create(API + "/trees/" + branch))).body())
        .results()
        .findFirst()
        .orElseThrow()
        .group();
  }

  /** Returns the refusal, or nothing. */
  static String post(String path, String body) {
    var answer =
        send(
            HttpRequest.newBuilder(URI.create(ROOT + path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    return answer.statusCode() == 200 ? "" : answer.body();
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
