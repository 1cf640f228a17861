package io.refcache.cluster.peers;

import io.refcache.model.OutcomeUnknownException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Runs one write's steps on the thread that waits for it, so that a write with no peer to wait for
 * changes threads not once. Holds at most a step per peer and a timer.
 */
final class Mailbox implements Executor {
  /** The protocol's own deadlines come long before, unless the node was closed under the write. */
  private static final int LONGEST_SILENCE_SECONDS = 60;

  private final BlockingQueue<Runnable> steps = new LinkedBlockingQueue<>();

  @Override
  public void execute(Runnable step) {
    steps.add(step);
  }

  /** Outlasts an interrupt, because a write that is abandoned halfway would keep its hold. */
  <T> T runUntil(CompletableFuture<T> result) {
    boolean interrupted = false;
    try {
      while (!result.isDone()) {
        try {
          Runnable step = steps.poll(LONGEST_SILENCE_SECONDS, TimeUnit.SECONDS);
          if (step == null) {
            throw new OutcomeUnknownException("The node stopped", null);
          }
          step.run();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
      return result.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
