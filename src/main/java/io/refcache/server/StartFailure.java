package io.refcache.server;

import static java.util.Objects.requireNonNullElse;

import io.quarkus.runtime.QuarkusBindException;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.refcache.settings.SettingsException;
import io.smallrye.config.ConfigValidationException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Says why Quarkus did not start, without stack traces, class names or message codes. */
final class StartFailure {
  private static final String CLASS_NAME = "(?:[a-z]\\w*\\.){2,}[A-Z][\\w$]*";

  private StartFailure() {}

  static String explain(Throwable failure) {
    List<Throwable> causes =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(16).toList();
    for (Throwable cause : causes) {
      if (cause instanceof ConfigValidationException wrong) {
        List<String> problems =
            IntStream.range(0, wrong.getProblemCount())
                .mapToObj(i -> wrongValue(wrong.getProblem(i).getMessage()))
                .toList();
        return String.valueOf(new SettingsException(problems).getMessage());
      } else if (cause instanceof ConfigurationException) {
        return String.valueOf(cause.getMessage());
      }
    }
    return causes.stream()
        .map(StartFailure::describe)
        .filter(text -> !text.isEmpty() && !text.equals("Failed to start quarkus"))
        .distinct()
        .collect(
            Collectors.joining(
                ": ", "Cannot start: ", " (quarkus.log.level=DEBUG shows where it failed)"));
  }

  /** For the failure of a node's future. Refcache's own messages are for people, and stay whole. */
  static String ofTheNode(Throwable failure) {
    Logger.getLogger(StartFailure.class).debug("The node did not start", failure);
    Throwable cause = requireNonNullElse(failure.getCause(), failure);
    String message = cause.getMessage();
    return message != null && message.equals(plain(message)) ? message : explain(cause);
  }

  private static String wrongValue(String message) {
    return plain(message)
        .replaceFirst(
            "The config property (\\S+) with the config value .* whilst being converted", "$1:")
        .replaceFirst("Cannot convert (.*) to enum class ?,", "\"$1\" is not among the")
        .replaceFirst(
            "Could not expand value (.*) in property (\\S+)", "$2: refers to $1, which is not set");
  }

  /** Empty for a failure that only repeats its cause. */
  private static String describe(Throwable failure) {
    if (failure instanceof QuarkusBindException taken) {
      return "cannot listen on %s, port %d: %s"
          .formatted(taken.getHost(), taken.getPort(), taken.getMessage());
    } else if (failure instanceof NoSuchFileException missing) {
      return missing.getFile() + " does not exist";
    } else if (failure instanceof AccessDeniedException denied) {
      return "permission denied for " + denied.getFile();
    }
    String message = failure.getMessage();
    return message == null || message.equals(String.valueOf(failure.getCause()))
        ? ""
        : plain(message).lines().findFirst().orElse("");
  }

  private static String plain(String message) {
    return message.replaceAll("SRCFG\\d+: |" + CLASS_NAME + "(: )?", "");
  }
}
