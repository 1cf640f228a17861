package io.refcache.tools;

import io.refcache.model.OverloadedException;
import io.refcache.model.RepositoryException;
import io.refcache.model.UnavailableException;
import io.refcache.settings.SettingsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** Puts a failure into words for an operator, without the names of Java classes. */
public final class Failures {
  private static final String UNEXPECTED =
      "An unexpected error occurred. Run the command with --verbose to see where.";

  /** Libraries put a cause's class before its message, as in "java.io.IOException: Broken pipe". */
  private static final Pattern CLASS_NAME =
      Pattern.compile("\\b(?:[a-z]\\w*\\.){2,}[A-Z][\\w$]*(?:Exception|Error)\\b(?:: )?");

  private Failures() {}

  public static String explain(Throwable failure) {
    Throwable cause = failure.getCause();
    if (failure instanceof UncheckedIOException && cause != null) {
      return explain(cause);
    } else if (failure instanceof OutOfMemoryError) {
      return "Out of memory. Allow a larger heap, as with JAVA_OPTS=-Xmx2g.";
    } else if (failure instanceof AccessDeniedException denied) {
      return "Permission denied: " + denied.getFile();
    } else if (failure instanceof NoSuchFileException missing) {
      return missing.getFile() + " does not exist.";
    } else if (failure instanceof ConnectException) {
      return "cannot connect";
    } else if (failure instanceof UnavailableException && cause != null) {
      return failure.getMessage() + " " + explain(cause);
    }
    String message = speaksForItself(failure) ? failure.getMessage() : null;
    String plain = message == null ? "" : CLASS_NAME.matcher(message).replaceAll("");
    if (!plain.isBlank()) {
      return plain;
    }
    return cause == null ? UNEXPECTED : explain(cause);
  }

  /** The messages of other kinds are about the code, and name its classes and fields. */
  private static boolean speaksForItself(Throwable failure) {
    return failure instanceof MaintenanceException
        || failure instanceof SettingsException
        || failure instanceof RepositoryException
        || failure instanceof OverloadedException
        || failure instanceof UnavailableException
        || failure instanceof IllegalStateException
        || failure instanceof SQLException
        || failure instanceof IOException;
  }
}
