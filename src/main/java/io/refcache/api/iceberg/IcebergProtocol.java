package io.refcache.api.iceberg;

import io.refcache.access.Api;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Errors;
import io.refcache.api.http.Protocol;
import io.refcache.api.http.RouteTable;
import io.refcache.iceberg.planning.UnplannableException;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.model.OutcomeUnknownException;
import io.refcache.model.RepositoryException;
import io.vertx.core.MultiMap;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchPlanTaskException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;

/** Iceberg's error body. Its clients choose their exception, and whether to delete files, by it. */
@Singleton
final class IcebergProtocol implements Protocol {
  @Override
  public boolean owns(String path) {
    return RouteTable.covers(IcebergPath.ROOT, path);
  }

  @Override
  public Api api() {
    return Api.ICEBERG_V1;
  }

  @Override
  public ApiException translate(Throwable failure) {
    int status = statusOf(failure);
    return status == 0 ? Errors.translate(failure) : ApiException.of(status, failure);
  }

  @Override
  public byte[] errorBody(ApiException error, MultiMap requestHeaders) {
    return JsonObject.of(
            "error",
            JsonObject.of(
                "message", error.getMessage(), "type", typeOf(error), "code", error.status()))
        .toBuffer()
        .getBytes();
  }

  private static int statusOf(Throwable failure) {
    // Older clients take a 503 for a refusal, and delete the files of a commit that may have
    // landed.
    if (failure instanceof OutcomeUnknownException || failure instanceof UnreadableFileException) {
      return 500;
    } else if (failure instanceof FinalRefusals.Repeated refusal) {
      return refusal.status;
    } else if (failure instanceof BadRequestException) {
      return 400;
    } else if (failure instanceof ForbiddenException) {
      return 403;
    } else if (failure instanceof NoSuchTableException
        || failure instanceof NoSuchViewException
        || failure instanceof NoSuchNamespaceException
        || failure instanceof NoSuchPlanTaskException
        || failure instanceof NoSuchWarehouseException) {
      return 404;
    } else if (failure instanceof UnplannableException) {
      return 406;
    } else if (failure instanceof AlreadyExistsException
        || failure instanceof CommitFailedException
        || failure instanceof NamespaceNotEmptyException) {
      return 409;
    }
    return failure instanceof UnprocessableEntityException ? 422 : 0;
  }

  static String typeOf(ApiException error) {
    Throwable cause = error.getCause();
    if (cause instanceof OutcomeUnknownException) {
      return "CommitStateUnknownException";
    } else if (cause instanceof UnplannableException) {
      return "UnsupportedOperationException";
    } else if (cause instanceof CommitFailedException) {
      return "CommitFailedException";
    } else if (cause instanceof FinalRefusals.Repeated refusal) {
      return refusal.type;
    } else if (cause instanceof BadRequestException
        && cause.getCause() instanceof IllegalArgumentException) {
      return "IllegalArgumentException";
    } else if (cause != null
        && error.status() < 500
        && error.status() != 403
        && statusOf(cause) != 0) {
      // The protocol's types are the names of these classes.
      return cause.getClass().getSimpleName();
    }
    return switch (error.status()) {
      case 401 -> "NotAuthorizedException";
      case 403 -> "ForbiddenException";
      case 404 ->
          cause instanceof RepositoryException ? "NoSuchReferenceException" : "NotFoundException";
      case 409 -> "CommitFailedException";
      case 424 -> "StorageRefusedException";
      case 429 -> "TooManyRequestsException";
      case 500 -> "ServiceFailureException";
      case 503 -> "ServiceUnavailableException";
      default -> "BadRequestException";
    };
  }
}
