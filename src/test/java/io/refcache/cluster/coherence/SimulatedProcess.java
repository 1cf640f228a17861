package io.refcache.cluster.coherence;

import java.time.Duration;
import java.util.concurrent.Executor;

/** Runs a node's steps, on a clock of its own. It can pause or die between any two of them. */
final class SimulatedProcess implements Scheduler, Executor {
  private final Timeline time;
  private final long clockOrigin;
  private final double clockRate;
  private long pausedUntil;
  private boolean alive = true;

  SimulatedProcess(Timeline time, long clockOrigin, double clockRate) {
    this.time = time;
    this.clockOrigin = clockOrigin;
    this.clockRate = clockRate;
  }

  @Override
  public long nanoTime() {
    return clockOrigin + (long) (time.now() * clockRate);
  }

  @Override
  public void schedule(Duration delay, Runnable task) {
    after((long) (delay.toNanos() / clockRate) + 1, task);
  }

  @Override
  public void execute(Runnable step) {
    after(Timeline.MILLISECOND / 20, step);
  }

  /** Runs {@code step} after a delay in true time. */
  void after(long delay, Runnable step) {
    time.after(delay, () -> run(step));
  }

  /** Runs {@code step} now, or when the pause ends, or never. */
  void run(Runnable step) {
    if (isRunning()) {
      step.run();
    } else if (alive) {
      // Threads wake in any order, so what piled up is shuffled.
      after(pausedUntil - time.now() + Math.floorMod(time.eventCount() * 7919, 1_000), step);
    }
  }

  /** The clock goes on meanwhile. */
  void pause(long duration) {
    pausedUntil = Math.max(pausedUntil, time.now() + duration);
  }

  void crash() {
    alive = false;
  }

  boolean isAlive() {
    return alive;
  }

  boolean isRunning() {
    return alive && time.now() >= pausedUntil;
  }
}
