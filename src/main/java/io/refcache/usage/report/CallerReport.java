package io.refcache.usage.report;

import java.time.LocalDate;
import java.util.List;

/**
 * Who used a subject in the last days.
 *
 * @param top most requests first
 * @param days today first, in UTC
 */
public record CallerReport(List<Top> top, List<Day> days) {
  /** A caller, whose name is a keyed hash unless it signed in. */
  public record Top(String name, boolean signedIn, long requests) {}

  /** An estimate of the distinct callers of one day. */
  public record Day(LocalDate day, long callers) {}
}
