package io.refcache.access;

import static io.refcache.access.GuardedCatalog.assertDenied;
import static io.refcache.testing.TestClient.putTable;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

abstract class WriteCases {
  private static final String NO_BARE_HASHES = "VIEW_REFERENCE on reference 'DETACHED'";

  private final GuardedCatalog catalog;
  private final TestClient admin;
  private final TestClient writer;
  private final String main;

  WriteCases(GuardedCatalog catalog) {
    this.catalog = catalog;
    this.admin = catalog.admin();
    this.writer = catalog.as("will", "sales-writers");
    this.main = catalog.main;
  }

  @Test
  void theCommitterIsThePrincipalAlsoOfAFirstRequestWithALargeBody() {
    branch("sales-signed");
    String message = "long ".repeat(100_000);

    catalog
        .as("wendy", "sales-writers")
        .commit("sales-signed", main, message, List.of(putTable("sales.new", null, 1)))
        .ok();

    Reply log = writer.get("/trees/sales-signed/history?max-records=1");
    assertThat(log.text("/logEntries/0/commitMeta/committer")).isEqualTo("wendy");
    assertThat(log.text("/logEntries/0/commitMeta/message")).hasSameSizeAs(message);
  }

  @Test
  void aRefNeedsThePermissionForEachChange() {
    assertDenied(create("other", "main", main), "CREATE_REFERENCE on reference 'other'");
    assertDenied(writer.assign("main", main, main), "ASSIGN_REFERENCE_TO_HASH on reference 'main'");
    assertDenied(writer.delete("main", main), "DELETE_REFERENCE on reference 'main'");
    assertDenied(
        writer.commitTable("main", main, "sales.new"),
        "COMMIT_CHANGE_AGAINST_REFERENCE on reference 'main'");
    assertThat(admin.head("main")).isEqualTo(main);
  }

  @Test
  void oneForbiddenKeyRefusesTheWholeCommit() {
    String branch = branch("sales-keys");
    String id = admin.content("main", "people.pay").text("/content/id");
    Map<String, Object> operations =
        Map.of(
            "CREATE_ENTITY for key 'people.new'", putTable("people.new", null, 1),
            "UPDATE_ENTITY for key 'people.pay'", putTable("people.pay", id, 2),
            "DELETE_ENTITY for key 'people.pay'",
                Map.of("type", "DELETE", "key", Map.of("elements", List.of("people", "pay"))));

    operations.forEach(
        (missing, operation) ->
            assertDenied(
                writer.commit(
                    branch, main, "m", List.of(putTable("sales.new", null, 1), operation)),
                missing + " on reference 'sales-keys'"));

    assertThat(admin.head(branch)).isEqualTo(main);
  }

  @Test
  void aKeyThatMayNotBeReadCannotBeAConditionOfAWrite() {
    String branch = branch("sales-probe");
    var key = Map.of("elements", List.of("people", "pay"));
    var guess =
        Map.of(
            "key",
            key,
            "mergeBehavior",
            "NORMAL",
            "expectedTargetContent",
            admin.content("main", "people.pay").json().get("content"));
    String missing = "READ_ENTITY_VALUE for key 'people.pay' on reference 'sales-probe'";

    assertDenied(
        writer.commit(branch, catalog.first, "m", List.of(Map.of("type", "UNCHANGED", "key", key))),
        missing);
    assertDenied(
        writer.post(
            "/trees/" + branch + "@" + main + "/history/merge",
            Map.of("fromRefName", "main", "fromHash", main, "keyMergeModes", List.of(guess))),
        "READ_ENTITY_VALUE on reference 'sales-probe'");
  }

  @Test
  void aKeyedMergeGetsItsFirstResultAfterItsSourceWasDeleted() {
    String target = branch("sales-keyed-target");
    String source = branch("sales-keyed-source");
    String tip = writer.commitTable(source, main, "sales.new").hash();
    TestClient keyed = writer.withHeader("Idempotency-Key", "once");
    Reply first = keyed.merge(target, main, source, tip).ok();
    admin.delete(source, tip).ok();

    assertThat(keyed.merge(target, main, source, tip).ok().body()).isEqualTo(first.body());
  }

  @Test
  void aHiddenCommitCannotBeTakenOverUnderAVisibleName() {
    String branch = branch("sales-taking");
    String hidden = catalog.hidden;
    String target = "/trees/" + branch + "@" + main;

    assertDenied(create("sales-copy", "hidden", hidden), "VIEW_REFERENCE on reference 'hidden'");
    assertDenied(create("sales-copy", "main", hidden), NO_BARE_HASHES);
    assertDenied(writer.send("PUT", target, reference("main", hidden)), NO_BARE_HASHES);
    assertDenied(writer.merge(branch, main, "main", hidden), NO_BARE_HASHES);
    assertDenied(
        writer.post(
            target + "/history/transplant",
            Map.of("fromRefName", "main", "hashesToTransplant", List.of(hidden))),
        NO_BARE_HASHES);
  }

  @Test
  void aMergeNeitherChangesNorNamesHiddenKeys() {
    String source = branch("sales-source");
    String branch = branch("sales-target");
    List<?> both = List.of(putTable("people.bonus", null, 1), putTable("sales.bonus", null, 1));
    String from = admin.commit(source, main, "both", both).hash();
    String tip = admin.commitTable(branch, main, "people.bonus").hash();
    String path = "/trees/" + branch + "@" + tip + "/history/merge";
    Map<String, Object> merge = new HashMap<>(Map.of("fromRefName", source, "fromHash", from));

    Reply conflict = writer.post(path, merge);
    assertThat(conflict.status()).isEqualTo(409);
    assertThat(conflict.body()).contains("READ_CONTENT_KEY").doesNotContain("people");
    assertThat(admin.post(path, merge).body()).contains("people");

    merge.put("defaultKeyMergeMode", "DROP");
    assertDenied(writer.post(path, merge), "DELETE_ENTITY on reference 'sales-target'");
    merge.put("defaultKeyMergeMode", "FORCE");
    assertDenied(writer.post(path, merge), "DELETE_ENTITY on reference 'sales-target'");
  }

  @Test
  void aReceiptIsForItsSenderOnlyAndOutlivesTheirToken() {
    String branch = branch("sales-retried");
    List<?> put = List.of(putTable("sales.once", null, 1));
    String tip = once(writer).commit(branch, main, "m", put).hash();

    Reply other = once(admin).commit(branch, main, "m", put);

    assertThat(other.status()).isEqualTo(400);
    assertThat(other.body()).doesNotContain(tip);
    assertThat(once(catalog.as("will", "sales-writers")).commit(branch, main, "m", put).hash())
        .isEqualTo(tip);
    assertDenied(
        once(catalog.as("will")).commit(branch, main, "m", put),
        "VIEW_REFERENCE on reference 'sales-retried'");
  }

  private static TestClient once(TestClient client) {
    return client.withHeader("Idempotency-Key", "once");
  }

  private String branch(String name) {
    create(name, "main", main).ok();
    return name;
  }

  private Reply create(String name, String source, String hash) {
    return writer.post("/trees?type=BRANCH&name=" + name, reference(source, hash));
  }

  private static Map<String, String> reference(String name, String hash) {
    return Map.of("type", "BRANCH", "name", name, "hash", hash);
  }
}
