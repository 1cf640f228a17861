package io.refcache.cli;

import static io.refcache.testing.TestClient.EMPTY;
import static io.refcache.testing.TestClient.putTable;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.tools.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands as real processes, on repositories that are larger than their heap. */
class SmallHeapIT {
  @TempDir Path folder;

  @Test
  void largeCommitsAreCopiedExportedAndImported() {
    var source = TestDatabase.create();
    var copy = TestDatabase.create();
    var restored = TestDatabase.create();
    String message = "x".repeat(1_000_000);
    try (var node = new NodeProcess(source).start()) {
      TestClient api = node.api();
      String tip = api.commitTable("main", EMPTY, "first").hash();
      api.createBranch("side", tip).ok();
      String side = api.commitTable("side", tip, "merged").hash();
      tip = api.commitTable("main", tip, "second").hash();
      api.merge("main", tip, "side", side).ok();
      api.delete("side", side).ok();
      tip = api.head("main");
      for (int i = 0; i < 50; i++) {
        tip = api.commit("main", tip, message, List.of(putTable("t" + i, null, i))).hash();
      }

      assertThat(run(copy, 0, "import", "--from", node.url())).contains("Imported 54 commits");
    }
    String file = folder.resolve("export").toString();

    assertThat(run(copy, 0, "export", file)).contains("54 commits");
    assertThat(run(restored, 0, "import", file)).contains("Imported 54 commits");
  }

  @Test
  void theIdsOfAWalkAndOfGarbageStayOutOfTheHeap() {
    var database = TestDatabase.create();
    try (var site = new Site(database)) {
      // Objects that are named and missing cost a walk as many ids, and are quicker to make.
      var nodes = new ArrayList<EncodedObject>();
      var pointers = new ArrayList<IndexEntry>();
      for (int node = 0; node < 400; node++) {
        var entries = new ArrayList<IndexEntry>();
        for (int i = 0; i < 1000; i++) {
          entries.add(IndexEntry.pointer("", Hash.parse("%064x".formatted(node * 1000 + i))));
        }
        nodes.add(ObjectCodec.encodeNode(1, entries));
        pointers.add(IndexEntry.pointer("", nodes.get(node).object().id()));
      }
      EncodedObject root = ObjectCodec.encodeNode(2, pointers);
      nodes.add(root);
      Epoch.tryRun(
          site.tool.database(),
          epoch -> {
            new ObjectRows(site.tool.database()).stage(epoch, nodes);
            return true;
          });
      database.execute("update refs set tip = '\\x" + root.object().id() + "'");
    }
    assertThat(run(database, 1, "verify")).contains("Missing or damaged: 400,001 objects");

    database.execute(
        """
        update refs set tip = '\\x%s';
        truncate objs;
        insert into objs (id, epoch, data)
        select decode(lpad(to_hex(n), 64, '0'), 'hex'), 1, '\\x0103' from generate_series(1, 400000) as n
        """
            .formatted(EMPTY));
    assertThat(run(database, 0, "cleanup", "--grace", "0s")).contains("Deleted 400,000 objects");
  }

  private static String run(TestDatabase database, int status, String... arguments) {
    try (var command = new NodeProcess(database).jvmOptions("-Xms16m", "-Xmx64m")) {
      int exit = command.launch(arguments).awaitExit();
      assertThat(exit).as(command.log()).isEqualTo(status);
      return command.log();
    }
  }
}
