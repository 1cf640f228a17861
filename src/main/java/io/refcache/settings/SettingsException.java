package io.refcache.settings;

import java.util.List;

/** All that is wrong with the settings, one line each. */
public final class SettingsException extends RuntimeException {
  public SettingsException(List<String> problems) {
    super("Wrong settings:\n  " + String.join("\n  ", problems), null, false, false);
  }
}
