package io.refcache.cluster.coherence;

import java.util.PriorityQueue;

/** True time, in nanoseconds, and what is due in it. Ties run in the order of their scheduling. */
final class Timeline {
  static final long MILLISECOND = 1_000_000;
  static final long SECOND = 1_000 * MILLISECOND;

  /** Past the end of every run. */
  static final long NEVER = 100_000 * SECOND;

  private record Event(long time, long order, Runnable task) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
    }
  }

  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private long now;
  private long scheduled;

  long now() {
    return now;
  }

  long eventCount() {
    return scheduled;
  }

  void after(long delay, Runnable task) {
    if (delay < NEVER) {
      events.add(new Event(now + Math.max(0, delay), scheduled++, task));
    }
  }

  void advance(long duration) {
    long end = now + duration;
    while (!events.isEmpty() && events.element().time() <= end) {
      Event event = events.remove();
      now = event.time();
      event.task().run();
    }
    now = end;
  }
}
