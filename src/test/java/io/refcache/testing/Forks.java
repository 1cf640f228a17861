package io.refcache.testing;

import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;

/** Maven runs the tests in two JVMs, which share the ports and the folder {@code target}. */
final class Forks {
  static final int COUNT = 2;

  private Forks() {}

  /** From 0. */
  static int own() {
    return Integer.getInteger("test.fork", 0) % COUNT;
  }

  /** For making a file that both need. */
  static synchronized <T> T inTurn(Callable<T> work) {
    try (var file =
            FileChannel.open(
                Path.of("target", "forks.lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE);
        var ignored = file.lock()) {
      return work.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
