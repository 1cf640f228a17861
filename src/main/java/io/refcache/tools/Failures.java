package io.refcache.tools;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;

/** Puts a failure into words for an operator: its own sentence and its causes', with no trace. */
public final class Failures {
  private Failures() {}

  public static String explain(Throwable failure) {
    Throwable cause = failure.getCause();
    String message = failure.getMessage();
    if (failure instanceof OutOfMemoryError) {
      return "Out of memory. Allow a larger heap, as with JAVA_OPTS=-Xmx2g.";
    } else if (failure instanceof AccessDeniedException denied) {
      return "Permission denied: " + denied.getFile();
    } else if (failure instanceof NoSuchFileException missing) {
      return missing.getFile() + " does not exist.";
    } else if (cause == null) {
      return message == null ? failure.toString() : message;
    } else if (message == null || message.equals(cause.toString())) {
      return explain(cause);
    }
    // These have said what matters of their cause.
    boolean whole =
        failure instanceof MaintenanceException
            || failure instanceof IllegalStateException
            || failure instanceof SQLException;
    String below = whole ? "" : explain(cause);
    return message.contains(below)
        ? message
        : message + (message.endsWith(".") ? " " : ": ") + below;
  }
}
