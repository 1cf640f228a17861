package io.refcache.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Programs;
import java.nio.file.Path;
import java.util.Optional;

/** The files of the release that {@code .ci/build-release} names and builds. */
public final class LatestRelease {
  private static final int NO_HISTORY = 3;

  private static Finished done;

  private LatestRelease() {}

  static Path jar() {
    return file("target/quarkus-app/quarkus-run.jar");
  }

  public static Path file(String name) {
    Finished build =
        Programs.require(
            "git history",
            "install git, and use a clone that is not shallow",
            LatestRelease::build);
    assertThat(build.status()).as(build.errors()).isZero();
    return Path.of(build.output().strip(), name);
  }

  private static synchronized Optional<Finished> build() {
    if (done == null) {
      done = Finished.run("sh", ".ci/build-release");
    }
    return Optional.of(done).filter(build -> build.status() != NO_HISTORY);
  }
}
