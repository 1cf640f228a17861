package io.refcache.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.opentest4j.TestAbortedException;

/** The files of the release that {@code .ci/build-release} names and builds. */
public final class LatestRelease {
  private static final int NO_HISTORY = 3;

  private static Finished build;

  private LatestRelease() {}

  static Path jar() {
    return file("target/quarkus-app/quarkus-run.jar");
  }

  /** Without the git history the test is skipped or, with CI=true, fails. */
  public static synchronized Path file(String name) {
    if (build == null) {
      build = Finished.run("sh", ".ci/build-release");
    }
    if (build.status() == NO_HISTORY && !"true".equals(System.getenv("CI"))) {
      throw new TestAbortedException(build.errors().strip());
    }
    assertThat(build.status()).as(build.errors()).isZero();
    return Path.of(build.output().strip(), name);
  }
}
