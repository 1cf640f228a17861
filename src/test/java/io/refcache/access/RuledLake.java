package io.refcache.access;

import static io.refcache.api.iceberg.Rest.namespace;
import static io.refcache.api.iceberg.Rest.table;

import com.google.common.collect.ObjectArrays;
import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestIssuer;
import io.refcache.testing.TestKeys;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** A node on MinIO, with both sets of sample rules of docs/operate/access-rules.md. */
public final class RuledLake implements AutoCloseable {
  private static final Map<String, String> ROLES =
      Map.of(
          "stranger", "guests",
          "reader", "sales-readers",
          "writer", "sales-writers",
          "engineer", "engineers",
          "admin", "admins",
          "registrar", "admins");

  static final String KEY = ".key";

  public final Minio minio = new Minio();
  public final TestIssuer issuer = new TestIssuer();
  public final TestDatabase database = TestDatabase.create();
  public final NodeProcess node = newNode();

  /**
   * The tests' MinIO lets credentials unpack an archive anywhere, so {@link #node} vends none that
   * write. This one does, as for a mended store. It is not started with the first.
   */
  public final NodeProcess trusting = newNode().set(Minio.OPTIONS + "store-checks-enabled", false);

  private final S3Client root = minio.root();
  private final Map<String, String> keys = new HashMap<>();

  /** One more for the same catalog, not yet started. */
  public NodeProcess newNode() {
    return minio.serve(ruled());
  }

  /** As {@link #newNode}, with no warehouse yet. */
  NodeProcess ruled() {
    NodeProcess next = TestKeys.protect(issuer.protect(new NodeProcess(database)));
    rules("Confine a team to a namespace").forEach((name, rule) -> next.set(name.toString(), rule));
    rules("Protect main").forEach((name, rule) -> next.set(name.toString(), rule));
    return next.set(
        "nessie.server.authorization.rules.register",
        "role == 'registrar' && op == 'REGISTER_TABLE'");
  }

  /** Starts {@link #node} and these, and makes the namespaces sales and people. */
  public RuledLake start(NodeProcess... more) {
    NodeProcess[] all = ObjectArrays.concat(node, more);
    NodeProcess.startAll(all);
    List.of(all).forEach(NodeProcess::awaitCaching);
    rest("admin", "main").post("/namespaces", namespace("sales")).ok();
    rest("admin", "main").post("/namespaces", namespace("people")).ok();
    return this;
  }

  /** Makes callers such as "reader.key", who have grants in place of the rules. */
  public void grantAsTheRulesAllow() {
    for (String caller : List.of("stranger", "reader", "writer", "engineer")) {
      keys.put(caller + KEY, TestKeys.create(node, caller + KEY));
    }
    TestKeys.grant(node, "read", "sales", "reader" + KEY, "main");
    TestKeys.grant(node, "own", "sales", "writer" + KEY, "sales-*");
    TestKeys.grant(node, "own", "*", "engineer" + KEY, "*");
    TestKeys.as(node, TestKeys.ADMIN).post("/api/access/protect", Map.of("branches", "main")).ok();
  }

  boolean hasKey(String caller) {
    return keys.containsKey(caller + KEY);
  }

  public String token(String caller) {
    return keys.containsKey(caller) ? keys.get(caller) : issuer.token(caller, ROLES.get(caller));
  }

  /** For paths from the root. The caller "nobody" has no token. */
  TestClient as(String caller) {
    var client = new TestClient(node.url());
    return caller.equals("nobody")
        ? client
        : client.withHeader("Authorization", "Bearer " + token(caller));
  }

  TestClient api(String caller) {
    return as(caller).at(node.apiUrl());
  }

  TestClient rest(String caller, String branch) {
    return rest(node, caller, branch);
  }

  TestClient rest(NodeProcess on, String caller, String branch) {
    return as(caller).at(on.url() + "/iceberg/v1/" + branch);
  }

  /** {@code more} is as for {@link Rest#table}. */
  Reply create(String caller, String branch, String name, Object... more) {
    String[] parts = name.split("\\.", -1);
    return rest(caller, branch).post("/namespaces/" + parts[0] + "/tables", table(parts[1], more));
  }

  static String pathOf(String table) {
    return "/namespaces/" + table.replace(".", "/tables/");
  }

  void branch(String caller, String name, String source) {
    api(caller)
        .post(
            "/trees?type=BRANCH&name=" + name,
            Map.of("type", "BRANCH", "name", source, "hash", api(caller).head(source)))
        .ok();
  }

  /** With the store's root keys, as is {@link #read}. */
  void write(String file, String text) {
    root.putObject(put -> put.bucket(Minio.BUCKET).key(keyOf(file)), RequestBody.fromString(text));
  }

  Optional<String> read(String file) {
    try {
      return Optional.of(
          root.getObjectAsBytes(get -> get.bucket(Minio.BUCKET).key(keyOf(file))).asUtf8String());
    } catch (NoSuchKeyException e) {
      return Optional.empty();
    }
  }

  static String keyOf(String file) {
    return file.substring(("s3://" + Minio.BUCKET + "/").length());
  }

  private static Properties rules(String heading) {
    try {
      var block =
          Pattern.compile("(?s)\n## " + heading + "\n.*?```properties\n(.*?)```")
              .matcher(Files.readString(Path.of("docs/operate/access-rules.md")));
      var rules = new Properties();
      rules.load(new StringReader(block.results().findFirst().orElseThrow().group(1)));
      return rules;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    node.close();
    trusting.close();
    root.close();
    issuer.close();
    minio.close();
  }
}
