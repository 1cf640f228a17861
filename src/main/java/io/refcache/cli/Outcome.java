package io.refcache.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command found, in both forms.
 *
 * @param failure why the command fails all the same; null if it does not
 */
record Outcome(Object json, List<String> lines, @Nullable String failure) {
  /** Of a command that has printed its items as they came. */
  static final Outcome PRINTED = new Outcome(List.of(), List.of(), null);

  static Outcome of(Object json, String line) {
    return new Outcome(json, List.of(line), null);
  }
}
