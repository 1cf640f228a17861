package io.refcache.api.iceberg;

import io.refcache.api.http.Exchange;
import io.refcache.api.http.Query;
import io.refcache.catalog.reads.Revision;
import io.refcache.iceberg.warehouse.Warehouse;
import java.util.List;
import org.apache.iceberg.catalog.TableIdentifier;
import org.projectnessie.model.ContentKey;

/** One request, with what its path names. */
record Call(
    Exchange exchange, IcebergPath path, Prefix prefix, Warehouse warehouse, String defaultBranch) {
  IcebergRoute route() {
    return path.route();
  }

  Revision revision() {
    return prefix.revision(defaultBranch);
  }

  ContentKey namespace() {
    return Target.key(path.namespace());
  }

  /** The table or view in the path. */
  Target target() {
    return target(path.name());
  }

  /** One of that name in the path's namespace. */
  Target target(String name) {
    return Target.of(revision(), path.namespace(), name, defaultBranch);
  }

  Target target(TableIdentifier identifier) {
    return Target.of(
        revision(), List.of(identifier.namespace().levels()), identifier.name(), defaultBranch);
  }

  /** Where a table of that name is, in any namespace. */
  Revision revisionOf(String name) {
    return Target.of(revision(), List.of(), name, defaultBranch).revision();
  }

  Query query() {
    return new Query(exchange.request().query());
  }

  /**
   * The path of a table in this namespace, relative to the client's URL, which only the client
   * knows.
   */
  String pathOf(String name) {
    String ref = prefix.ref().isEmpty() ? defaultBranch : prefix.ref();
    return "v1/%s/namespaces/%s/tables/%s"
        .formatted(
            new Prefix(ref, prefix.warehouse()).escaped(),
            Prefix.escape(String.join("\u001f", path.namespace())),
            Prefix.escape(name));
  }
}
