package io.refcache.api.iceberg;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import io.refcache.access.Action;
import io.refcache.access.Permission;
import io.refcache.api.http.Answer;
import io.refcache.api.http.Paging;
import io.refcache.api.http.Query;
import io.refcache.api.serving.AuthorizedCommit;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadService;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.directories.Ties;
import io.refcache.iceberg.tables.Namespaces;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.model.Hash;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.EntriesResponse;

/** Reads that need no file: namespaces, and the names in them. */
@Singleton
final class NamespaceReads {
  private static final ResultKind NAMESPACE =
      new ResultKind("ICEBERG_NAMESPACE", 1, ResultKind.Source.COMMITS, ResultKind.Cost.ONE_KEY);
  private static final ResultKind EXISTS =
      new ResultKind(
          "ICEBERG_NAMESPACE_EXISTS", 1, ResultKind.Source.COMMITS, ResultKind.Cost.ONE_KEY);
  private static final ResultKind LISTING =
      new ResultKind("ICEBERG_LISTING", 1, ResultKind.Source.COMMITS, ResultKind.Cost.SCAN);
  private static final int DEFAULT_PAGE = 1000;

  private final ReadService reads;
  private final Repository repository;
  private final Namespaces namespaces;
  private final Ties ties;

  NamespaceReads(ReadService reads, Repository repository, IcebergCatalog catalog) {
    this.reads = reads;
    this.repository = repository;
    this.namespaces = catalog.namespaces();
    this.ties = catalog.ties();
  }

  void load(Call call) {
    ContentKey key = call.namespace();
    Warehouse warehouse = ties.warehouseFor(key, call.warehouse());
    reads.answer(
        call.exchange(),
        Read.of(
            NAMESPACE,
            call.revision(),
            arguments(key, warehouse.name()),
            read -> {
              AuthorizedCommit commit = read.authorize(read.revision(0), "Hash");
              Map<String, String> stored = require(commit, key, Permission.READ_ENTITY_VALUE);
              byte[] json =
                  IcebergJson.bytes(
                      toJson(
                          key,
                          namespaces.properties(commit.at().commit(), key, stored, warehouse)));
              return out -> {
                out.write(json);
                return false;
              };
            }));
  }

  void exists(Call call) {
    ContentKey key = call.namespace();
    var read =
        Read.of(
            EXISTS,
            call.revision(),
            arguments(key, ""),
            context -> {
              require(
                  context.authorize(context.revision(0), "Hash"), key, Permission.READ_CONTENT_KEY);
              return Answer.NO_CONTENT;
            });
    reads.resolve(call.exchange(), read, Answer.class, call.exchange()::sendNow);
  }

  void list(Call call) {
    Query query = call.query();
    boolean ofNamespaces = call.route() == IcebergRoute.LIST_NAMESPACES;
    ContentKey parent =
        ofNamespaces
            ? Target.key(IcebergPath.levels(requireNonNullElse(query.exact("parent"), "")))
            : call.namespace();
    Content.Type type = ofNamespaces ? Content.Type.NAMESPACE : call.route().format().type();
    // Without the parameter, even an empty one, the client does not know of pages.
    boolean paged = ("&" + call.exchange().request().query()).contains("&pageToken");
    long size = paged ? Math.max(1, query.count("pageSize", DEFAULT_PAGE)) : Long.MAX_VALUE;
    Listing.Position position = Paging.position(query, "pageToken", Listing.Position::parse);
    Revision revision =
        position == null
            ? call.revision()
            : new Revision(call.revision().name(), position.commit(), List.of());
    String first = position == null ? "" : position.name();
    reads.answer(
        call.exchange(),
        Read.of(
            LISTING,
            revision,
            arguments(parent, type.name() + " " + size + " " + first),
            read -> {
              AuthorizedCommit commit = read.authorize(revision, "Hash");
              commit.require(Permission.READ_ENTRIES);
              Hash hash = commit.at().commit();
              namespaces.require(hash, parent);
              var shown =
                  Iterators.filter(
                      repository.children(hash, parent, first),
                      entry ->
                          entry.getType().equals(type)
                              && commit.shows(entry.getName(), type, false));
              return new Listing(
                  ofNamespaces,
                  hash,
                  Iterators.transform(shown, EntriesResponse.Entry::getName),
                  size);
            }));
  }

  static Map<String, Object> toJson(ContentKey key, Map<String, String> properties) {
    return new TreeMap<>(Map.of("namespace", key.getElements(), "properties", properties));
  }

  private static String arguments(ContentKey key, String more) {
    return key.toPathStringEscaped() + "\n" + more;
  }

  private Map<String, String> require(
      AuthorizedCommit commit, ContentKey key, Permission permission) {
    var namespace = namespaces.require(commit.at().commit(), key);
    if (namespace == null) {
      throw Namespaces.notFound(key);
    }
    commit.caller().require(new Action(permission, commit.ref(), key, Content.Type.NAMESPACE));
    return namespace.getProperties();
  }
}
