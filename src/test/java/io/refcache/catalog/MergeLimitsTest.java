package io.refcache.catalog;

import static io.refcache.catalog.Catalog.assertRefused;
import static io.refcache.catalog.Catalog.at;
import static io.refcache.catalog.Catalog.newTable;
import static io.refcache.catalog.merge.MergeOptions.NORMAL;
import static io.refcache.catalog.writes.WriteContext.ANONYMOUS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.projectnessie.error.ErrorCode.BAD_REQUEST;

import io.refcache.catalog.reads.Revision;
import io.refcache.model.Hash;
import io.refcache.model.OverloadedException;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import java.time.Clock;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.Operation;

class MergeLimitsTest {
  private MemoryBudget budget;
  private final Catalog catalog = new Catalog();

  @BeforeEach
  void branch() {
    catalog.branch("side", Hash.EMPTY);
    catalog.branch("other", Hash.EMPTY);
  }

  @Test
  void aMergeOfTooManyKeysIsRefusedWithoutReadingThemAll() {
    Repository limited = limited(100, Long.MAX_VALUE);
    Revision small = addTables(0, 100);
    Revision large = addTables(100, 10_000);

    var cost =
        catalog.objects.costOf(
            () ->
                assertRefused(
                    BAD_REQUEST, "more than 100 keys", () -> merge(limited, "main", large)));

    assertThat(cost.objectsRead()).isLessThan(100);
    merge(limited, "main", small);
    assertThat(catalog.contents("main")).hasSize(100);
  }

  @Test
  void theKeysOfATransplantAddUp() {
    Repository limited = limited(100, Long.MAX_VALUE);
    List<Revision> commits = List.of(addTables(0, 60), addTables(60, 101));

    assertRefused(BAD_REQUEST, "more than 100 keys", () -> transplant(limited, commits));
    assertThat(catalog.resolve("main")).isEqualTo(Hash.EMPTY);
  }

  @Test
  void theKeysOfSeveralMergeBasesCountToo() {
    Revision one = addTables(0, 60);
    var tables = IntStream.range(0, 60).mapToObj(i -> newTable("u" + i));
    Revision other = at("other", catalog.commit("other", tables.toArray(Operation[]::new)));
    merge(catalog.repository, "other", one);
    merge(catalog.repository, "side", other);
    Revision source = addTables(60, 61);

    assertRefused(
        BAD_REQUEST,
        "more than 50 keys",
        () -> merge(limited(50, Long.MAX_VALUE), "other", source));
    merge(limited(100, Long.MAX_VALUE), "other", source);
    assertThat(catalog.contents("other")).hasSize(121);
  }

  @Test
  void manySmallCommitsAreLimitedByTheirMemoryWhichIsThenFreeAgain() {
    Repository limited = limited(1000, 3 << 19);
    List<Revision> commits = IntStream.range(0, 300).mapToObj(i -> addTables(i, i + 1)).toList();

    assertRefused(BAD_REQUEST, "more than 1 MiB", () -> transplant(limited, commits));
    for (int from = 0; from < commits.size(); from += 20) {
      transplant(limited, commits.subList(from, from + 20));
    }
    assertThat(catalog.contents("main")).hasSize(300);
  }

  @Test
  void mergesIntoDifferentBranchesShareTheMemory() {
    Repository limited = limited(10_000, 2 << 20);
    Revision source = addTables(0, 1000);
    catalog.refs.afterNext(
        "apply",
        () ->
            assertThatThrownBy(() -> merge(limited, "other", source))
                .isInstanceOf(OverloadedException.class));

    merge(limited, "main", source);

    assertThat(catalog.resolve("other")).isEqualTo(Hash.EMPTY);
    merge(limited, "other", source);
  }

  private Repository limited(int keys, long bytes) {
    budget = new MemoryBudget(bytes);
    return new Repository(catalog.refs, catalog.objects, "main", Clock.systemUTC(), 1, keys);
  }

  private Revision addTables(int from, int until) {
    var tables = IntStream.range(from, until).mapToObj(i -> newTable("t" + i));
    return at("side", catalog.commit("side", tables.toArray(Operation[]::new)));
  }

  private void merge(Repository repository, String target, Revision source) {
    asRequest(
        () ->
            repository.merge(
                catalog.head(target), source, null, NORMAL, Catalog.noTables(), ANONYMOUS));
  }

  private void transplant(Repository repository, List<Revision> commits) {
    asRequest(
        () ->
            repository.transplant(
                catalog.head("main"), commits, null, NORMAL, Catalog.noTables(), ANONYMOUS));
  }

  private void asRequest(Runnable work) {
    try (var account = new MemoryAccount(budget, () -> false)) {
      account.run(work);
    }
  }
}
