package io.refcache.iceberg.warehouse;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.exception.HttpResponseException;
import com.google.cloud.BaseServiceException;
import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Set;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/**
 * What a store's client has thrown, in words for a caller.
 *
 * @param lasts whether the same call would fail again
 */
record StoreFailure(String cause, boolean lasts) {
  private static final int LONGEST_CAUSE = 600;

  /** 301 is S3's answer for a bucket in another region. */
  private static final Set<Integer> LASTING = Set.of(301, 400, 401, 403, 404, 405, 411, 501);

  /** Amazon gives these a 400 too. */
  private static final Set<String> PASSING =
      Set.of("RequestTimeout", "ExpiredToken", "IncompleteBody", "IDPCommunicationError");

  /** Java has no classes for these faults of a path in a folder. */
  private static final Pattern WRONG_PATH =
      Pattern.compile("((Is|Not) a directory|File name too long|Read-only file system)$");

  StoreFailure {
    // The query of a URL may hold a signature.
    cause =
        Ascii.truncate(
            cause.replaceAll("\\?\\S+=\\S*", "").replaceAll("[\\s\\p{Cntrl}]+", " ").strip(),
            LONGEST_CAUSE,
            "...");
  }

  static StoreFailure of(Throwable thrown) {
    for (Throwable each : Throwables.getCausalChain(thrown)) {
      if (each instanceof AwsServiceException aws && aws.awsErrorDetails() != null) {
        String code = requireNonNullElse(aws.awsErrorDetails().errorCode(), "");
        return answered(
            aws.statusCode(),
            code + ": " + requireNonNullElse(aws.awsErrorDetails().errorMessage(), "no reason"),
            aws.isThrottlingException() || PASSING.contains(code));
      } else if (each instanceof BaseServiceException google && google.getCode() != 0) {
        return answered(google.getCode(), String.valueOf(google.getMessage()), false);
      } else if (each instanceof HttpResponseException azure && azure.getResponse() != null) {
        return answered(
            azure.getResponse().getStatusCode(), String.valueOf(azure.getMessage()), false);
      } else if (each instanceof AccessDeniedException local) {
        return new StoreFailure("Permission denied: " + local.getFile(), true);
      } else if (each instanceof FileAlreadyExistsException local) {
        return new StoreFailure(local.getFile() + ": Not a directory", true);
      } else if (each instanceof IOException
          && WRONG_PATH.matcher(String.valueOf(each.getMessage())).find()) {
        return new StoreFailure(String.valueOf(each.getMessage()), true);
      }
    }
    Throwable root = Throwables.getRootCause(thrown);
    return new StoreFailure(
        requireNonNullElse(thrown.getMessage(), requireNonNullElse(root.getMessage(), "no answer"))
            .replaceAll("(\\w+\\.)+\\w+Exception: | \\(SDK Attempt Count: \\d+\\)", ""),
        false);
  }

  private static StoreFailure answered(int status, String reason, boolean passes) {
    return new StoreFailure(status + " " + reason, LASTING.contains(status) && !passes);
  }
}
