package io.refcache.store;

import static io.refcache.cluster.node.TestNode.advance;
import static io.refcache.cluster.node.TestNode.change;
import static io.refcache.cluster.node.TestNode.newTip;
import static io.refcache.model.RefType.BRANCH;
import static io.refcache.model.RefType.TAG;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.Receipt;
import io.refcache.model.Ref;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefPage;
import io.refcache.model.RefQuery;
import io.refcache.model.RefUpdate;
import io.refcache.model.codec.ObjectCodec;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.IcebergTable;

/** What every {@link RefStore} must do, as two nodes of one repository see it. */
abstract class RefStoreContract {
  abstract RefStore a();

  abstract RefStore b();

  abstract ObjectStore objectsOfA();

  abstract ObjectStore objectsOfB();

  @Test
  void everyChangeShowsAtOnceOnTheOtherNode() {
    assertThat(b().find("life")).isEmpty();
    Ref created = advance(a(), "life");
    assertThat(b().find("life")).contains(created);
    Ref moved = advance(a(), "life");
    assertThat(b().find("life")).contains(moved);
    b().apply(change(RefUpdate.delete(moved)));

    assertThat(a().find("life")).isEmpty();
    List<RefLogEntry> log = a().log("life", 10);
    assertThat(log).extracting(RefLogEntry::before).containsExactly(moved, created, null);
    assertThat(log).extracting(RefLogEntry::after).containsExactly(null, moved, created);
  }

  @Test
  void aChangeLandsWholeOrNotAtAll() {
    Ref old = advance(a(), "whole");
    Ref current = advance(a(), "whole");
    EncodedObject object = table("whole");
    var receipt = new Receipt("whole", "key", newTip(), "result");
    var create = RefUpdate.create("whole-too", TAG, newTip());

    assertThat(b().apply(with(object, receipt, create, RefUpdate.move(old, newTip()))))
        .isEqualTo(new ChangeResult.Overtaken());
    assertThat(a().find("whole-too")).isEmpty();
    assertThat(objectsOfB().find(object.object().id())).isEmpty();
    assertThat(a().findReceipts("whole", Set.of("key"))).isEmpty();

    assertThat(b().apply(with(object, receipt, create, RefUpdate.move(current, newTip()))))
        .isInstanceOf(ChangeResult.Applied.class);
    assertThat(a().find("whole-too")).isPresent();
    assertThat(objectsOfA().find(object.object().id())).contains(object.object());
    assertThat(a().findReceipts("whole", Set.of("key", "other")).values()).containsExactly(receipt);
  }

  @Test
  void aRecreatedRefIsNotTheOldOneEvenAtTheSameTip() {
    Ref old = advance(a(), "again");
    a().apply(change(RefUpdate.delete(old)));
    a().apply(change(RefUpdate.create("again", BRANCH, old.tip())));

    assertThat(b().apply(change(RefUpdate.move(old, newTip()))))
        .isEqualTo(new ChangeResult.Overtaken());
    assertThat(b().apply(change(RefUpdate.create("again", TAG, newTip()))))
        .isEqualTo(new ChangeResult.Overtaken());
  }

  @Test
  void anAdoptedCommitMustExist() {
    Hash gone = newTip();
    var adoption =
        new Change(
            List.of(RefUpdate.create("adopt", TAG, gone)),
            List.of(),
            Set.of(gone),
            List.of(),
            List.of());

    assertThat(a().apply(adoption)).isEqualTo(new ChangeResult.CommitMissing(gone));
  }

  @Test
  void aChangeOfThousandsOfRefsEvictsEachOfThem() {
    assertThat(b().find("many/1999")).isEmpty();

    a().apply(
            change(
                IntStream.range(0, 2_000)
                    .mapToObj(i -> RefUpdate.create("many/" + i, TAG, Hash.EMPTY))
                    .toArray(RefUpdate[]::new)));

    assertThat(b().find("many/1999")).isPresent();
    assertThat(b().list(new RefQuery(BRANCH, "many/", "", null, 10)).refs()).isEmpty();
    assertThat(b().list(new RefQuery(TAG, "many/199", "", null, 20)).refs()).hasSize(11);
  }

  @Test
  void laterPagesShowTheStateOfTheFirst() {
    List<Ref> before =
        List.of(
            advance(a(), "page/1"),
            advance(a(), "page/2"),
            advance(a(), "page/3"),
            advance(a(), "page/5"));
    RefPage first = b().list(new RefQuery(null, "page/", "", null, 1));

    advance(a(), "page/2");
    advance(a(), "page/2");
    a().apply(change(RefUpdate.delete(before.get(2))));
    advance(a(), "page/4");

    assertThat(first.refs()).containsExactly(before.get(0));
    assertThat(b().list(new RefQuery(BRANCH, "page/", "page/1", first.snapshot(), 3)))
        .isEqualTo(new RefPage(before.subList(1, 4), null));
  }

  @Test
  void aNodeWhoseTurnItIsGoesFirst() {
    Ref tip = advance(a(), "turn");
    assertThat(b().awaitTurn("turn", Duration.ofMinutes(1))).contains(tip);

    assertThat(a().apply(change(RefUpdate.move(tip, newTip()))))
        .isEqualTo(new ChangeResult.Overtaken());
    Ref ofB = advance(b(), "turn");
    assertThat(advance(a(), "turn").version()).isGreaterThan(ofB.version());
  }

  private static EncodedObject table(String location) {
    return ObjectCodec.encodeContent(IcebergTable.of(location, 1, 2, 3, 4, "id"));
  }

  private static Change with(EncodedObject object, Receipt receipt, RefUpdate... updates) {
    return new Change(
        List.of(updates), List.of(object, object), Set.of(), List.of(receipt), List.of());
  }
}
