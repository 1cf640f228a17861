package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OverloadIT {
  private static final int THREADS = 4;
  private static final int QUEUED = 8;
  private static final int WRITERS = 100;

  @Test
  void writesBeyondTheQueueAreRefusedAtOnceAndChangeNothingWhileReadsGoOn() throws SQLException {
    var database = TestDatabase.create();
    try (var node =
            new NodeProcess(database)
                .set("refcache.limits.worker-threads", THREADS)
                .set("refcache.limits.max-queued-requests", QUEUED)
                .start();
        var clients = new Clients();
        var blocker = database.connect();
        var statement = blocker.createStatement()) {
      blocker.setAutoCommit(false);
      statement.execute("lock table objs in exclusive mode");

      List<CompletableFuture<Reply>> replies =
          clients.start(WRITERS, number -> node.api().commitTable("main", EMPTY, "t" + number));

      eventually()
          .until(
              () ->
                  replies.stream().filter(CompletableFuture::isDone).count()
                      >= WRITERS - THREADS - QUEUED);
      assertThat(node.api().head("main")).isEqualTo(EMPTY);
      node.management().get("/q/health/live").ok();
      blocker.rollback();

      var accepted = new ArrayList<String>();
      for (int number = 0; number < WRITERS; number++) {
        Reply reply = replies.get(number).join();
        if (reply.status() == 200) {
          accepted.add("t" + number);
        } else {
          assertThat(reply.status()).as(reply.body()).isEqualTo(429);
          assertThat(reply.text("/errorCode")).isEqualTo("TOO_MANY_REQUESTS");
          assertThat(reply.header("Retry-After")).isPresent();
        }
      }
      assertThat(accepted).hasSizeBetween(THREADS, THREADS + QUEUED);
      assertThat(node.api().keys("main")).containsExactlyInAnyOrderElementsOf(accepted);
      node.api().commitTable("main", EMPTY, "afterwards").ok();
    }
  }
}
