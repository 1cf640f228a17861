package io.refcache.api.http;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Lets a fixed number of each group's jobs run, and keeps the others in order of arrival. */
final class Shares<T> {
  private final class Group {
    final Queue<T> waiting = new ArrayDeque<>();
    int running;
  }

  private final int share;
  private final Map<String, Group> groups = new HashMap<>();

  Shares(int share) {
    this.share = share;
  }

  /** Whether the job may run now. If not, a later {@link #leave} returns it. */
  synchronized boolean enter(String name, T job) {
    Group group = groups.computeIfAbsent(name, absent -> new Group());
    if (group.running == share) {
      group.waiting.add(job);
      return false;
    }
    group.running++;
    return true;
  }

  /** Ends a job, and returns the one that may run in its place. */
  synchronized @Nullable T leave(String name) {
    Group group = requireNonNull(groups.get(name));
    T next = group.waiting.poll();
    if (next == null && --group.running == 0) {
      groups.remove(name);
    }
    return next;
  }
}
