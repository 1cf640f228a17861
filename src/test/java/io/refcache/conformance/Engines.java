package io.refcache.conformance;

import io.refcache.access.RuledLake;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestKeys;
import java.util.List;
import java.util.Map;

/** Runs the tests of src/it/engines, each with servers of its own. */
final class Engines {
  private static final String PROTECTED = "test_protected.py";
  private static final String KEYS = "test_keys.py";

  private Engines() {}

  /** With no script named, all. Says whether they passed. */
  static boolean run(List<String> scripts) {
    boolean passed = true;
    for (String script :
        scripts.isEmpty()
            ? List.of("test_nessie_clients.py", "test_engines.py", PROTECTED, KEYS)
            : scripts) {
      passed &=
          script.equals(PROTECTED)
              ? runProtected()
              : script.equals(KEYS) ? runWithKeys() : runOpen(script);
    }
    return passed;
  }

  private static boolean runOpen(String script) {
    try (var minio = new Minio();
        var node = minio.serve(new NodeProcess(TestDatabase.create())).start()) {
      return minio.runEngines(script, node);
    }
  }

  private static boolean runWithKeys() {
    try (var minio = new Minio();
        var node =
            TestKeys.protect(minio.serve(new NodeProcess(TestDatabase.create())))
                .set(Minio.OPTIONS + "store-checks-enabled", false)
                .start()) {
      TestKeys.grant(node, "write", "sales", "etl", "*");
      return minio.runEngines(KEYS, node, Map.of("KEY", TestKeys.create(node, "etl")));
    }
  }

  private static boolean runProtected() {
    try (var lake = new RuledLake()) {
      lake.start(lake.trusting);
      lake.issuer.addClient("etl", "secret", "engineers");
      lake.issuer.addClient("ada", "secret", "admins");
      var urls =
          Map.of("TRUSTING_URL", lake.trusting.url(), "TOKEN_URL", lake.issuer.url() + "/token");
      return lake.minio.runEngines(PROTECTED, lake.node, urls) && collects(lake);
    }
  }

  /** The last gc reads all that is left, and stops if a file of that is gone. */
  private static boolean collects(RuledLake lake) {
    String gc = "gc --delete --keep=0s --grace=0s --wait=0s";
    for (String command :
        List.of("expire-snapshots --all-branches --older-than=0s --retain-last=1", gc, gc, "gc")) {
      try (NodeProcess run = lake.newNode().launch(command.split(" "))) {
        int status = run.awaitExit();
        System.out.println("refcache " + command + "\n" + run.log());
        if (status != 0) {
          return false;
        }
      }
    }
    return true;
  }
}
