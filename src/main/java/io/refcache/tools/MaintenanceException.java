package io.refcache.tools;

import org.jspecify.annotations.Nullable;

/** Work could not be done. The message is all that an operator needs to see. */
public final class MaintenanceException extends RuntimeException {
  public MaintenanceException(String message) {
    this(message, null);
  }

  public MaintenanceException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  public static MaintenanceException busy() {
    return new MaintenanceException(
        "An import or a cleanup is running, or a gc that deletes. Try again after it.");
  }
}
