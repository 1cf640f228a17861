package io.refcache.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.ContentKeyErrorDetails;
import org.projectnessie.error.ErrorCode;
import org.projectnessie.error.NessieErrorDetails;
import org.projectnessie.error.ReferenceConflicts;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.ContentKey;

/** A request that was refused, and changed nothing. The message is fit for clients. */
public final class RepositoryException extends RuntimeException {
  private static final int CONFLICTS_IN_MESSAGE = 20;

  private final ErrorCode code;
  private final @Nullable NessieErrorDetails details;

  public RepositoryException(ErrorCode code, String message, @Nullable NessieErrorDetails details) {
    super(message, null, false, false);
    this.code = code;
    this.details = details;
  }

  public static RepositoryException badRequest(String message) {
    return new RepositoryException(ErrorCode.BAD_REQUEST, message, null);
  }

  public static RepositoryException refNotFound(String name) {
    return notFound("Named reference '" + name + "' not found");
  }

  public static RepositoryException commitNotFound(Hash commit) {
    return notFound("Commit '" + commit + "' not found");
  }

  public static RepositoryException commitNotIn(String reference, Hash commit) {
    return notFound("Could not find commit '" + commit + "' in reference '" + reference + "'.");
  }

  public static RepositoryException contentNotFound(ContentKey key, String reference) {
    return new RepositoryException(
        ErrorCode.CONTENT_NOT_FOUND,
        "Could not find content for key '%s' in reference '%s'.".formatted(key, reference),
        ContentKeyErrorDetails.contentKeyErrorDetails(key));
  }

  /** Not a 404, which engines would report as a table that does not exist. */
  public static RepositoryException commitExpired(Hash commit) {
    return badRequest(
        "Commit '"
            + commit
            + "' is older than the history that 'refcache gc' keeps, so the files of its tables may be gone. Use a later commit.");
  }

  public static RepositoryException notFound(String message) {
    return new RepositoryException(ErrorCode.REFERENCE_NOT_FOUND, message, null);
  }

  public static RepositoryException conflict(List<Conflict> conflicts) {
    String message =
        conflicts.stream().limit(CONFLICTS_IN_MESSAGE).map(Conflict::message).collect(joining(" "));
    if (conflicts.size() > 1) {
      message = "There are " + conflicts.size() + " conflicts. " + message;
    }
    return new RepositoryException(
        ErrorCode.REFERENCE_CONFLICT, message, ReferenceConflicts.referenceConflicts(conflicts));
  }

  public int status() {
    return code.httpStatus();
  }

  public ErrorCode code() {
    return code;
  }

  public @Nullable NessieErrorDetails details() {
    return details;
  }
}
