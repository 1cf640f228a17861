package io.refcache.store;

import static io.refcache.model.RefType.BRANCH;
import static io.refcache.model.RefType.TAG;
import static io.refcache.node.TestNode.change;
import static io.refcache.node.TestNode.newTip;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.model.Receipt;
import io.refcache.model.Ref;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefPage;
import io.refcache.model.RefQuery;
import io.refcache.model.RefUpdate;
import io.refcache.node.TestNode;
import io.refcache.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.model.IcebergTable;

/** The contract of the stores, through two nodes, with and without their caches. */
@ParameterizedClass(name = "cache enabled: {0}")
@ValueSource(strings = {"true", "false"})
class RefStoreTest {
  private static TestNode a;
  private static TestNode b;

  @Parameter String cacheEnabled;

  @BeforeParameterizedClassInvocation
  static void start(String cacheEnabled) {
    var database = TestDatabase.create();
    a = new TestNode(database, "refcache.cache.enabled", cacheEnabled);
    b = new TestNode(database, "refcache.cache.enabled", cacheEnabled);
    if (Boolean.parseBoolean(cacheEnabled)) {
      a.awaitCaching();
      b.awaitCaching();
    }
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    a.close();
    b.close();
  }

  @Test
  void everyChangeShowsAtOnceOnTheOtherNode() {
    assertThat(b.refs().find("life")).isEmpty();
    Ref created = a.advance("life");
    assertThat(b.refs().find("life")).contains(created);
    Ref moved = a.advance("life");
    assertThat(b.refs().find("life")).contains(moved);
    b.refs().apply(change(RefUpdate.delete(moved)));

    assertThat(a.refs().find("life")).isEmpty();
    List<RefLogEntry> log = a.refs().log("life", 10);
    assertThat(log).extracting(RefLogEntry::before).containsExactly(moved, created, null);
    assertThat(log).extracting(RefLogEntry::after).containsExactly(null, moved, created);
  }

  @Test
  void aChangeLandsWholeOrNotAtAll() {
    Ref old = a.advance("whole");
    Ref current = a.advance("whole");
    EncodedObject object = table("whole");
    var receipt = new Receipt("whole", "key", newTip(), "result");
    var create = RefUpdate.create("whole-too", TAG, newTip());

    assertThat(b.refs().apply(with(object, receipt, create, RefUpdate.move(old, newTip()))))
        .isEqualTo(new ChangeResult.Overtaken());
    assertThat(a.refs().find("whole-too")).isEmpty();
    assertThat(b.node().objects().find(object.object().id())).isEmpty();
    assertThat(a.refs().findReceipts("whole", Set.of("key"))).isEmpty();

    assertThat(b.refs().apply(with(object, receipt, create, RefUpdate.move(current, newTip()))))
        .isInstanceOf(ChangeResult.Applied.class);
    assertThat(a.refs().find("whole-too")).isPresent();
    assertThat(a.node().objects().find(object.object().id())).contains(object.object());
    assertThat(a.refs().findReceipts("whole", Set.of("key", "other")).values())
        .containsExactly(receipt);
  }

  @Test
  void aRecreatedRefIsNotTheOldOneEvenAtTheSameTip() {
    Ref old = a.advance("again");
    a.refs().apply(change(RefUpdate.delete(old)));
    a.refs().apply(change(RefUpdate.create("again", BRANCH, old.tip())));

    assertThat(b.refs().apply(change(RefUpdate.move(old, newTip()))))
        .isEqualTo(new ChangeResult.Overtaken());
    assertThat(b.refs().apply(change(RefUpdate.create("again", TAG, newTip()))))
        .isEqualTo(new ChangeResult.Overtaken());
  }

  @Test
  void anAdoptedCommitMustExist() {
    Hash gone = newTip();
    var adoption =
        new Change(
            List.of(RefUpdate.create("adopt", TAG, gone)), List.of(), Set.of(gone), List.of());

    assertThat(a.refs().apply(adoption)).isEqualTo(new ChangeResult.CommitMissing(gone));
  }

  @Test
  void aChangeOfThousandsOfRefsEvictsEachOfThem() {
    assertThat(b.refs().find("many/1999")).isEmpty();

    a.refs()
        .apply(
            change(
                IntStream.range(0, 2_000)
                    .mapToObj(i -> RefUpdate.create("many/" + i, TAG, Hash.EMPTY))
                    .toArray(RefUpdate[]::new)));

    assertThat(b.refs().find("many/1999")).isPresent();
    assertThat(b.refs().list(new RefQuery(BRANCH, "many/", "", null, 10)).refs()).isEmpty();
    assertThat(b.refs().list(new RefQuery(TAG, "many/199", "", null, 20)).refs()).hasSize(11);
  }

  @Test
  void laterPagesShowTheStateOfTheFirst() {
    List<Ref> before =
        List.of(a.advance("page/1"), a.advance("page/2"), a.advance("page/3"), a.advance("page/5"));
    RefPage first = b.refs().list(new RefQuery(null, "page/", "", null, 1));

    a.advance("page/2");
    a.advance("page/2");
    a.refs().apply(change(RefUpdate.delete(before.get(2))));
    a.advance("page/4");

    assertThat(first.refs()).containsExactly(before.get(0));
    assertThat(b.refs().list(new RefQuery(BRANCH, "page/", "page/1", first.snapshot(), 3)))
        .isEqualTo(new RefPage(before.subList(1, 4), null));
  }

  @Test
  void aNodeWhoseTurnItIsGoesFirst() {
    Ref tip = a.advance("turn");
    assertThat(b.refs().awaitTurn("turn", Duration.ofMinutes(1))).contains(tip);

    assertThat(a.refs().apply(change(RefUpdate.move(tip, newTip()))))
        .isEqualTo(new ChangeResult.Overtaken());
    Ref ofB = b.advance("turn");
    assertThat(a.advance("turn").version()).isGreaterThan(ofB.version());
  }

  @Test
  void replacingAConfigurationGivesThePreviousOne() {
    assertThat(a.node().configs().put("kind", "one")).isEmpty();
    assertThat(b.node().configs().put("kind", "two")).contains("one");
    assertThat(a.node().configs().all()).containsEntry("kind", "two");
  }

  private static EncodedObject table(String location) {
    return ObjectCodec.encodeContent(IcebergTable.of(location, 1, 2, 3, 4, "id"));
  }

  private static Change with(EncodedObject object, Receipt receipt, RefUpdate... updates) {
    return new Change(List.of(updates), List.of(object, object), Set.of(), List.of(receipt));
  }
}
