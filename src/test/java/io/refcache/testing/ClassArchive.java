package io.refcache.testing;

import java.nio.file.Path;

/**
 * The JVM's archive of the classes that a node loads, which spares each start a third of its work.
 */
final class ClassArchive {
  private static Path archive;

  private ClassArchive() {}

  /** Made at the first call, or by an earlier run of the same build. */
  static synchronized String option() {
    if (archive == null) {
      Path jar = NodeProcess.packagedJar();
      archive = jar.getParent().resolveSibling("test-classes-" + Runtime.version() + ".jsa");
      if (archive.toFile().lastModified() < jar.toFile().lastModified()) {
        record();
      }
    }
    return "-XX:SharedArchiveFile=" + archive;
  }

  private static void record() {
    try (var node = new NodeProcess(TestDatabase.create())) {
      node.withoutClassArchive().jvmOptions("-XX:ArchiveClassesAtExit=" + archive).start();
      node.api().commitTable("main", JsonClient.EMPTY, "table").ok();
      node.api().content("main", "table").ok();
      node.stop();
    }
  }
}
