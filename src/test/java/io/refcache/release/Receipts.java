package io.refcache.release;

import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** Makes every kind of write on one node, each with an idempotency key, and again on another. */
final class Receipts {
  private record Write(String key, Function<TestClient, Reply> request, Reply answer) {}

  private final List<Write> writes = new ArrayList<>();
  private final TestClient first;

  private Receipts(TestClient first) {
    this.first = first.withHeader("Nessie-Commit-Property-job", "nightly");
  }

  static void assertReplayed(TestClient first, TestClient second) {
    var receipts = new Receipts(first);
    String name = "receipts-" + UUID.randomUUID();
    receipts.writeAll(name, name + "-source");
    String refs = first.get("/trees").ok().body();

    for (Write write : receipts.writes) {
      TestClient again =
          second
              .withHeader("Nessie-Commit-Property-job", "nightly")
              .withHeader("Idempotency-Key", write.key());
      assertThat(write.request().apply(again).ok().json())
          .as(write.key())
          .isEqualTo(write.answer().json());
    }
    Reply misused =
        second.withHeader("Idempotency-Key", "commit").commitTable(name, EMPTY, "other");
    assertThat(misused.status()).as(misused.body()).isEqualTo(400);
    assertThat(second.get("/trees").body()).isEqualTo(refs);
  }

  private void writeAll(String name, String source) {
    first.createBranch(source, EMPTY).ok();
    String merged = first.commitTable(source, EMPTY, "merged").hash();
    String picked = first.commitTable(source, merged, "picked").hash();

    write("create", api -> api.createBranch(name, EMPTY));
    String own = write("commit", api -> api.commitTable(name, EMPTY, "own")).hash();
    String merge =
        write("merge", api -> api.merge(name, own, source, merged)).text("/resultantTargetHash");
    var pick = Map.of("fromRefName", source, "hashesToTransplant", List.of(picked));
    String path = "/trees/" + name + "@" + merge + "/history/transplant";
    String tip = write("transplant", api -> api.post(path, pick)).text("/resultantTargetHash");
    write("assign", api -> api.assign(name, tip, own));
    write("delete", api -> api.delete(name, own));
    var target = Map.of("type", "BRANCH", "name", source, "hash", picked);
    write("tag", api -> api.post("/trees?type=TAG&name=" + name + "-tag", target));
  }

  private Reply write(String key, Function<TestClient, Reply> request) {
    Reply answer = request.apply(first.withHeader("Idempotency-Key", key)).ok();
    writes.add(new Write(key, request, answer));
    return answer;
  }
}
