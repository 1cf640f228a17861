package io.refcache.conformance;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The differences that docs/compatibility.md lists, each with a narrow test that recognises it. */
enum Deliberate {
  CHAINED_STEPS;

  static Optional<Deliberate> explaining(Difference difference) {
    return Arrays.stream(values()).filter(reason -> reason.explains(difference)).findFirst();
  }

  /** The first cell of its row in the manual. */
  String title() {
    return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private boolean explains(Difference difference) {
    return difference.request().path().contains("~1~1");
  }
}
