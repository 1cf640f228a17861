package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.model.RefType;
import io.refcache.testing.ConcurrentTest;
import io.refcache.tools.Site;
import org.junit.jupiter.api.AfterEach;

class RefsCommandsTest {
  private final Site site = new Site();
  private final Hash first = site.put("main", 1, "orders");
  private final Hash second = site.put("main", 2, "orders");

  @AfterEach
  void close() {
    site.close();
  }

  @ConcurrentTest
  void aDeletedTagComesBackAsATagOnANodeThatCachedItsAbsence() {
    site.create("release/1", RefType.TAG, first);
    site.delete("release/1");
    assertThat(site.server.refs().find("release/1")).isEmpty();

    run("refs", "restore", "release/1").succeeded();
    run("refs", "restore", "release/1").succeeded();

    assertThat(site.server.refs().find("release/1").map(NamedTip::of))
        .contains(new NamedTip("release/1", RefType.TAG, first));
  }

  @ConcurrentTest
  void aResetIsUndoneButLaterCommitsAreDroppedOnlyByForce() {
    run("refs", "restore", "main").failedWith("no record");
    site.assign("main", Hash.EMPTY);
    run("refs", "restore", "main").succeeded();
    assertThat(site.tip("main")).isEqualTo(second);

    site.assign("main", first);
    Hash later = site.put("main", 3, "orders");
    run("refs", "restore", "main").failedWith("has changed since", "--force");
    assertThat(site.tip("main")).isEqualTo(later);

    Run forced = run("refs", "restore", "main", "--force", "--json").succeeded();
    assertThat(forced.json().path("replaced").asText()).isEqualTo(later.toString());
    assertThat(site.tip("main")).isEqualTo(second);
  }

  @ConcurrentTest
  void aRefOutlastsACleanupOnlyWithinTheGracePeriod() {
    site.assign("main", first);
    assertThat(run("cleanup").succeeded().out()).startsWith("Deleted 0 objects");
    run("refs", "restore", "main").succeeded();

    site.assign("main", first);
    assertThat(run("cleanup", "--grace", "0", "--dry-run").out()).startsWith("Would delete 3 ");
    assertThat(run("cleanup", "--grace=0s").out()).startsWith("Deleted 3 objects");
    run("refs", "restore", "main").failedWith("A cleanup has deleted commit " + second);
  }

  @ConcurrentTest
  void idleListsOldRefsThatNobodyRead() {
    site.branch("forgotten", first);
    site.database.execute(
        """
        update refs set created_at = now() - interval '40 days';
        update ref_log set changed_at = now() - interval '40 days' where name = 'forgotten'
        """);

    assertThat(run("refs", "idle", "--for", "30d").succeeded().out())
        .contains("forgotten", "never")
        .doesNotContain("main");
    assertThat(run("refs", "idle", "--for", "50 D", "--json").json().path("refs")).isEmpty();
  }

  private Run run(Object... arguments) {
    return Run.of(site.settings(), arguments);
  }
}
