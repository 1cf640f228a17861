package io.refcache.api.nessie.v1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.refcache.api.http.Answer;
import io.refcache.api.http.RequestBody;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.trees.TreeWrite;
import io.refcache.iceberg.tables.BranchWrite;
import io.refcache.iceberg.tables.Namespaces;
import io.refcache.model.RepositoryException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.projectnessie.api.v1.params.NamespaceUpdate;
import org.projectnessie.error.ErrorCode;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Namespace;

/** Creates, changes and deletes namespaces, as the Iceberg catalog does, with Nessie's errors. */
record VersionOneNamespaceWrites(Namespaces namespaces) {
  /** The name is the path's; the body gives only the properties. */
  Answer create(TreeWrite write, ContentKey key, RequestBody body) {
    String json =
        run(
            write,
            // The only 404 that clients expect of this call.
            noParent -> refusal(ErrorCode.REFERENCE_NOT_FOUND, noParent),
            branch ->
                namespaces.create(
                    branch,
                    key,
                    write.parse(body, Namespace.class).getProperties(),
                    null,
                    (tip, created) -> new String(ApiVersion.V1.write(created), UTF_8)));
    return Answer.of(json.getBytes(UTF_8));
  }

  Answer update(TreeWrite write, ContentKey key, RequestBody body) {
    run(
        write,
        missing -> VersionOneNamespaceReads.notFound(key),
        branch -> {
          NamespaceUpdate update = write.parse(body, NamespaceUpdate.class);
          return namespaces.update(
              branch,
              key,
              requireNonNullElse(update.getPropertyUpdates(), Map.of()),
              List.copyOf(requireNonNullElse(update.getPropertyRemovals(), Set.of())),
              changed -> "");
        });
    return Answer.NO_CONTENT;
  }

  Answer delete(TreeWrite write, ContentKey key) {
    run(
        write,
        missing -> VersionOneNamespaceReads.notFound(key),
        branch -> {
          namespaces.drop(branch, key);
          return "";
        });
    return Answer.NO_CONTENT;
  }

  private static String run(
      TreeWrite write,
      Function<Exception, RepositoryException> whenMissing,
      Function<BranchWrite, String> change) {
    try {
      return write.atTip(change);
    } catch (NoSuchNamespaceException e) {
      throw whenMissing.apply(e);
    } catch (AlreadyExistsException e) {
      throw refusal(ErrorCode.NAMESPACE_ALREADY_EXISTS, e);
    } catch (NamespaceNotEmptyException e) {
      throw refusal(ErrorCode.NAMESPACE_NOT_EMPTY, e);
    } catch (BadRequestException e) {
      throw RepositoryException.badRequest(String.valueOf(e.getMessage()));
    }
  }

  private static RepositoryException refusal(ErrorCode code, Exception cause) {
    return new RepositoryException(code, String.valueOf(cause.getMessage()), null);
  }
}
