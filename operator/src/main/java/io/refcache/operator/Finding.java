package io.refcache.operator;

import com.google.common.base.Ascii;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A condition without its times. Every type is named so that true is good. */
record Finding(String type, Level level, String reason, String message) {
  private static final int LONGEST_MESSAGE = 1000;

  /** Both of the latter make the condition false, but only a problem is a warning. */
  enum Level {
    GOOD,
    WAITING,
    PROBLEM
  }

  Finding {
    message =
        Ascii.truncate(message.replaceAll("[\\s\\p{Cntrl}]+", " ").strip(), LONGEST_MESSAGE, "...");
  }

  static Finding good(String type, String reason, String message) {
    return new Finding(type, Level.GOOD, reason, message);
  }

  static Finding waiting(String type, String reason, String message) {
    return new Finding(type, Level.WAITING, reason, message);
  }

  static Finding problem(String type, String reason, String message) {
    return new Finding(type, Level.PROBLEM, reason, message);
  }

  Condition toCondition(Refcache cluster) {
    String status = level == Level.GOOD ? "True" : "False";
    String since =
        cluster
            .lastStatus()
            .condition(type)
            .filter(last -> last.getStatus().equals(status))
            .map(Condition::getLastTransitionTime)
            .orElse(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    return new ConditionBuilder()
        .withType(type)
        .withStatus(status)
        .withReason(reason)
        .withMessage(message)
        .withLastTransitionTime(since)
        .withObservedGeneration(cluster.getMetadata().getGeneration())
        .build();
  }
}
