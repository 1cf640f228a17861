package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static io.refcache.testing.TestClient.putTable;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("multi-node")
class ConcurrentCommitsIT extends ThreeNodes {
  @Test
  void sixtyFourWritersOnThreeNodesAndALargeMergeAllLand() {
    String base = commit(A, "base");
    String source = branch + "-source";
    List<String> merged = IntStream.range(0, 2_000).mapToObj(i -> "merged" + i).toList();
    A.api().createBranch(source, base).ok();
    var puts = merged.stream().map(key -> putTable(key, null, 1)).toList();
    String sourceTip = A.api().commit(source, base, "many", puts).hash();

    var committed = new ArrayList<>(List.of("base"));
    try (var clients = new Clients()) {
      var writers = clients.start(64, this::commitTenTables);
      eventually().until(() -> !B.api().head(branch).equals(base));
      assertThat(B.api().merge(branch, base, source, sourceTip).ok().text("/wasApplied"))
          .isEqualTo("true");
      writers.stream().map(CompletableFuture::join).forEach(committed::addAll);
    }

    assertThat(C.api().messages(branch)).hasSize(committed.size() + 1).containsAll(committed);
    committed.addAll(merged);
    for (ProxiedNode node : NODES) {
      assertThat(node.api().keys(branch)).isEqualTo(committed.stream().sorted().toList());
    }
  }

  @Test
  void sixtyFourWritersOnOneNodeAllLand() {
    Clients.together(64, writer -> commit(A, "t" + writer));

    assertThat(A.api().keys(branch)).hasSize(64);
  }

  @Test
  void ofWritersThatCreateOneTableExactlyOneWins() {
    List<Reply> replies =
        Clients.together(12, number -> nodeOf(number).api().commitTable(branch, EMPTY, "table"));

    assertThat(replies).extracting(Reply::status).containsOnly(200, 409).containsOnlyOnce(200);
    assertThat(A.api().messages(branch)).containsExactly("table");
  }

  @Test
  void aRetryWithTheSameIdempotencyKeyGetsTheFirstResultOnAnyNode() {
    Reply first = commitOnce(A).ok();
    commit(C, "later");

    assertThat(commitOnce(B).ok().json()).isEqualTo(first.json());
    assertThat(B.api().messages(branch)).containsExactly("later", "table");
  }

  @Test
  void retriesThatOverlapOnThreeNodesCommitOnce() {
    List<Reply> replies = Clients.together(9, number -> commitOnce(nodeOf(number)).ok());

    assertThat(replies).extracting(Reply::json).containsOnly(replies.get(0).json());
    assertThat(A.api().messages(branch)).containsExactly("table");
  }

  private List<String> commitTenTables(int writer) {
    List<String> keys = IntStream.range(0, 10).mapToObj(i -> "writer" + writer + "-" + i).toList();
    keys.forEach(key -> commit(nodeOf(writer), key));
    return keys;
  }

  private Reply commitOnce(ProxiedNode node) {
    return node.api().withHeader("Idempotency-Key", "once").commitTable(branch, EMPTY, "table");
  }

  private static ProxiedNode nodeOf(int client) {
    return NODES.get(client % NODES.size());
  }
}
