package io.refcache.catalog;

import static io.refcache.catalog.Catalog.assertRefused;
import static io.refcache.catalog.Catalog.at;
import static io.refcache.catalog.Catalog.conflictsOf;
import static io.refcache.catalog.Catalog.delete;
import static io.refcache.catalog.Catalog.key;
import static io.refcache.catalog.Catalog.namespace;
import static io.refcache.catalog.Catalog.newTable;
import static io.refcache.catalog.Catalog.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.projectnessie.error.ErrorCode.BAD_REQUEST;
import static org.projectnessie.error.ErrorCode.REFERENCE_NOT_FOUND;

import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.OverloadedException;
import io.refcache.model.codec.ObjectCodec;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.projectnessie.error.ErrorCode;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.IcebergView;
import org.projectnessie.model.Namespace;
import org.projectnessie.model.Operation;

class CommitRulesTest {
  private final Catalog catalog = new Catalog();
  private final Hash first = catalog.commit("main", namespace("a"), newTable("a.t"), newTable("u"));
  private final Revision old = at("main", first);

  @Test
  void anOlderExpectedHashIsFineWhileTheKeysAreUnchanged() {
    Operation update = catalog.update("main", "u", 1);
    catalog.commit("main", catalog.update("main", "u", 7), newTable("other"));
    assertThat(conflictsOf(() -> catalog.commit(old, update))).containsExactly("VALUE_DIFFERS u");

    catalog.commit("main", catalog.update("main", "u", 0));
    catalog.commit(old, update);

    assertThat(catalog.content("main", "u")).isEqualTo(((Operation.Put) update).getContent());
    assertThat(catalog.contents("main")).containsOnlyKeys("a", "a.t", "other", "u");
  }

  @Test
  void namesEachKindOfConflict() {
    Hash start = catalog.commit("main", newTable("v"));
    catalog.commit(
        "main",
        newTable("new"),
        delete("a.t"),
        delete("u"),
        newTable("u"),
        delete("v"),
        put("v", IcebergView.of("s3://v", 1, 1)));

    Operation unchanged = Operation.Unchanged.of(key("u"));
    Operation[] operations = {newTable("new"), delete("a.t"), unchanged, delete("v"), delete("x")};
    assertThat(conflictsOf(() -> catalog.commit(at("main", start), operations)))
        .containsExactly(
            "KEY_DOES_NOT_EXIST a.t",
            "KEY_EXISTS new",
            "CONTENT_ID_DIFFERS u",
            "PAYLOAD_DIFFERS v",
            "KEY_DOES_NOT_EXIST x");
  }

  @Test
  void anUpdateCannotChangeTheType() {
    Content view = IcebergView.of(catalog.content("main", "u").getId(), "s3://v", 1, 1);
    assertThat(conflictsOf(() -> catalog.commit(old, put("u", view))))
        .containsExactly("PAYLOAD_DIFFERS u");
  }

  @Test
  void theExpectedHashMustBeOnTheBranch() {
    catalog.branch("side", first);
    Hash elsewhere = catalog.commit("side", newTable("s"));
    catalog.commit("main", newTable("m"));

    assertRefused(
        REFERENCE_NOT_FOUND,
        "Could not find commit '" + elsewhere + "' in reference 'main'",
        () -> catalog.commit(at("main", elsewhere), newTable("x")));
    assertRefused(BAD_REQUEST, "must be provided", () -> catalog.commit(at("main"), newTable("x")));
    assertRefused(
        BAD_REQUEST, "starting commit", () -> catalog.commit(at("main~1"), newTable("x")));
    assertRefused(BAD_REQUEST, "be a branch", () -> catalog.commit(at("@" + first), newTable("x")));
  }

  @Test
  void aRenameKeepsTheContentIdAndARecreationDoesNot() {
    Content table = catalog.content("main", "u");
    var response =
        catalog.commit(old, WriteContext.ANONYMOUS, put("a.u", table), delete("u"), newTable("u"));

    assertThat(catalog.content("main", "a.u")).isEqualTo(table);
    assertThat(response.toAddedContentsMap()).containsOnlyKeys(key("u"));
    assertThat(catalog.content("main", "u").getId())
        .isEqualTo(response.toAddedContentsMap().get(key("u")))
        .isNotEqualTo(table.getId());
  }

  @Test
  void refusesMalformedCommitsAndStoresNothing() {
    Content table = catalog.content("main", "u");
    refused("at least one");
    refused("no content ID", newTable("u"));
    refused("must carry its content ID", put("a.t", table));
    refused("must not have a content ID", put("copy", table));
    refused("not a UUID", put("x", table.withId("mine")));
    refused("Duplicate key", newTable("x"), newTable("x"));
    refused("Duplicate key", newTable("x"), delete("x"));
    refused("Duplicate key", delete("u"), put("u", table));
    refused("Duplicate content ID", delete("u"), put("x", table), put("y", table));
    refused("surrogate", newTable("half" + (char) 0xD800));
    var meta = CommitMeta.builder().message("m").committer("me").build();
    assertRefused(
        BAD_REQUEST,
        "committer",
        () -> catalog.repository.commit(old, meta, List.of(newTable("x")), WriteContext.ANONYMOUS));

    assertThat(catalog.resolve("main")).isEqualTo(first);
    catalog.assertStoresExactlyWhatIsReachable("main");
  }

  private void refused(String fragment, Operation... operations) {
    assertRefused(BAD_REQUEST, fragment, () -> catalog.commit(old, operations));
  }

  @Test
  void everyKeyLiesUnderNamespaces() {
    assertThat(conflictsOf(() -> catalog.commit(old, newTable("x.y.t"), newTable("u.t"))))
        .containsExactly("NOT_A_NAMESPACE u", "NAMESPACE_ABSENT x", "NAMESPACE_ABSENT x.y");
    assertThat(conflictsOf(() -> catalog.commit(old, delete("a"))))
        .containsExactly("NAMESPACE_NOT_EMPTY a");
    assertThat(conflictsOf(() -> catalog.commit(old, delete("a"), newTable("a"))))
        .containsExactly("NAMESPACE_NOT_EMPTY a");
    assertThat(conflictsOf(() -> catalog.commit(old, delete("a"), delete("a.t"), newTable("a.n"))))
        .containsExactly("NAMESPACE_ABSENT a");
    assertThat(conflictsOf(() -> catalog.commit(at("main", Hash.EMPTY), newTable("a"))))
        .containsExactly("KEY_EXISTS a");

    catalog.commit(old, newTable("ab"));
    catalog.commit(old, delete("a"), delete("a.t"));
    assertThat(catalog.contents("main")).containsOnlyKeys("ab", "u");
  }

  @Test
  void theCheckSeesEachChangeAndCanRefuse() {
    var seen = new ArrayList<String>();
    var denied = new SecurityException("denied");
    var context =
        new WriteContext(
            "job",
            null,
            changes -> {
              changes.forEach(it -> seen.add(it.kind() + " " + it.key() + " " + it.type().name()));
              throw denied;
            });
    Operation update = catalog.update("main", "u", 1);

    assertThatThrownBy(() -> catalog.commit(old, context, update, delete("a.t"), namespace("n")))
        .isSameAs(denied);
    assertThat(seen)
        .containsExactly(
            "DELETE a.t ICEBERG_TABLE", "CREATE n NAMESPACE", "UPDATE u ICEBERG_TABLE");
    assertThat(catalog.resolve("main")).isEqualTo(first);
  }

  @Test
  void likeRequestsAtOneInstantGetDifferentIds() {
    var clock = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
    var frozen = new Repository(catalog.refs, catalog.objects, "main", clock, 1);
    var meta = CommitMeta.fromMessage("same");
    catalog.branch("twin", first);
    frozen.commit(old, meta, List.of(delete("u")), WriteContext.ANONYMOUS);
    frozen.commit(at("twin", first), meta, List.of(delete("u")), WriteContext.ANONYMOUS);

    assertThat(catalog.resolve("main")).isNotEqualTo(catalog.resolve("twin"));
  }

  @Test
  void aPropertyNameThatIsNoUnicodeTextIsRefusedThoughOneThatIsStoredCanBeRead() {
    // What a parser makes of the bytes 61 F7 BF BF BF.
    var properties = Map.of("a\uDFBF\uDFFF", "value");
    Namespace namespace = Namespace.of(List.of("n"), properties);

    Catalog.assertRefused(
        ErrorCode.BAD_REQUEST,
        "not Unicode text",
        () -> catalog.commit("main", Catalog.put("n", namespace)));

    EncodedObject stored = ObjectCodec.encodeContent(namespace);
    assertThat(ObjectCodec.decode(stored.object().id(), stored.bytes())).isEqualTo(stored.object());
  }

  @Test
  void aWriteThatHasWaitedTooLongIsRefusedAndChangesNothing() {
    var late = new WriteContext("", null, changes -> {}, () -> {}, Duration.ZERO);
    Revision head = catalog.head("main");

    assertThatThrownBy(() -> catalog.commit(head, late, Catalog.newTable("late")))
        .isInstanceOf(OverloadedException.class);

    assertThat(catalog.head("main")).isEqualTo(head);
  }
}
