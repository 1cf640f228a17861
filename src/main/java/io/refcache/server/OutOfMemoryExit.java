package io.refcache.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;

/**
 * Ends a node whose heap is full, so that it is restarted instead of lingering unable to answer.
 * The launchers have the JVM do so, but a running program cannot turn that option on.
 *
 * <p>Libraries catch most of these errors. But the JVM clears all soft references before it throws
 * one, so the loss of one is the moment to try whether any memory is left.
 */
final class OutOfMemoryExit {
  /** As with -XX:+ExitOnOutOfMemoryError. */
  private static final int STATUS = 3;

  private static final byte[] MESSAGE =
      "Out of memory. Allow a larger heap, as with -Xmx2g.\n".getBytes(US_ASCII);

  private OutOfMemoryExit() {}

  static void install() {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          if (failure instanceof OutOfMemoryError) {
            exit();
          }
          System.err.print("Exception in thread \"" + thread.getName() + "\" ");
          failure.printStackTrace();
        });
    var watcher = new Thread(OutOfMemoryExit::watch, "heap-watcher");
    watcher.setDaemon(true);
    watcher.start();
  }

  @SuppressWarnings(
      "ReachabilityFenceUsage") // The fences only keep the allocations from being dropped.
  private static void watch() {
    // Loading what exit() uses takes memory, so that must not wait until there is none.
    System.err.write(MESSAGE, 0, 0);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {}));
    var cleared = new ReferenceQueue<Object>();
    try {
      while (true) {
        var canary = new SoftReference<>(new Object(), cleared);
        cleared.remove();
        Reference.reachabilityFence(canary);
        // 2 MiB, in pieces because a heap that has room only in pieces is not full.
        Reference.reachabilityFence(new byte[128][16 * 1024]);
      }
    } catch (OutOfMemoryError e) {
      exit();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void exit() {
    try {
      System.err.write(MESSAGE, 0, MESSAGE.length);
    } finally {
      Runtime.getRuntime().halt(STATUS);
    }
  }
}
