package io.refcache.api.history;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Paging;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.nessie.trees.RefScan;
import io.refcache.api.nessie.trees.TreeWrite;
import io.refcache.api.serving.CommitMessages;
import io.refcache.api.serving.Read;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefQuery;
import io.refcache.model.RefType;
import io.refcache.model.RepositoryException;
import io.refcache.store.ChangeLog;
import io.refcache.store.RefStore;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.ErrorCode;
import org.projectnessie.model.CommitMeta;

/** Refs as people list and name them. */
@Singleton
final class RefReads {
  private static final ResultKind REFS =
      new ResultKind("REFS", 1, ResultKind.Source.ALL_REFS, ResultKind.Cost.SCAN);
  private static final ResultKind RESOLVED =
      new ResultKind("RESOLVED", 1, ResultKind.Source.COMMITS, ResultKind.Cost.SCAN);
  private static final int DEFAULT_PAGE = 100;
  private static final int LARGEST_PAGE = 250;
  private static final int MOST_COUNTED = 1000;

  /** Fewer digits would make hashes easy to guess. */
  private static final Pattern ABBREVIATED =
      Pattern.compile("(?:([^@~^*]*)@)?(\\p{XDigit}{7,63})([~^*].*)?");

  /**
   * A ref, with what the caller may know of its history.
   *
   * @param ahead the commits that the base lacks, up to {@link #MOST_COUNTED}. Unlike Nessie's
   *     count, it is zero after a merge.
   */
  record Item(
      String name,
      RefType type,
      String hash,
      @Nullable CommitMeta head,
      @Nullable Integer ahead,
      @Nullable Integer behind) {}

  record Page(@Nullable String base, List<Item> refs, boolean hasMore) {}

  private final RefStore refs;
  private final Repository repository;
  private final ChangeLog log;
  private final Revisions revisions;

  RefReads(RefStore refs, Repository repository, ChangeLog log, Revisions revisions) {
    this.refs = refs;
    this.repository = repository;
    this.log = log;
    this.revisions = revisions;
  }

  Read<BodyWriter> list(String rawQuery) {
    var query = new Query(rawQuery);
    Revision base = revisions.fromParameters(query.get("base"), null);
    return new Read<>(
        REFS,
        List.of(),
        rawQuery,
        read -> {
          Caller caller = read.caller();
          if (query.get("base") != null) {
            caller.require(Permission.VIEW_REFERENCE, base.nameOrDetached());
          }
          Hash baseTip =
              caller.maySeeHistoryOf(base.nameOrDetached())
                  ? repository.resolve(base, "Base").commit()
                  : null;
          int size = Paging.size(query, DEFAULT_PAGE, LARGEST_PAGE);
          var wanted =
              new RefQuery(
                  TreeWrite.parseType(query.get("type")),
                  requireNonNullElse(query.get("prefix"), ""),
                  requireNonNullElse(query.get("after"), ""),
                  null,
                  size + 1);
          List<Ref> found =
              Streams.stream(new RefScan(refs, wanted))
                  .filter(ref -> caller.may(new Action(Permission.VIEW_REFERENCE, ref.name())))
                  .limit(size + 1L)
                  .toList();
          return ApiVersion.V2.body(
              new Page(
                  baseTip == null ? null : base.name(),
                  found.stream().limit(size).map(ref -> describe(caller, ref, baseTip)).toList(),
                  found.size() > size));
        });
  }

  /**
   * Turns a revision into a reference with a whole hash. A hash in it may be abbreviated, and needs
   * no {@code @} before it.
   */
  Read<BodyWriter> resolve(String rawQuery) {
    String text = requireNonNullElse(new Query(rawQuery).get("revision"), "-");
    Matcher abbreviated = ABBREVIATED.matcher(text);
    if (!abbreviated.matches()) {
      Revision revision =
          Revision.parse(
              text.matches("\\p{XDigit}{64}([~^*].*)?") ? "@" + text : text,
              revisions.defaultBranch());
      return Read.of(
          RESOLVED,
          revision,
          "",
          read -> ApiVersion.V2.body(read.authorize(revision, "Hash").at().toReference()));
    }
    // Not cached: a later commit can make it ambiguous.
    Revision named = revisions.of(abbreviated.group(1), null);
    return new Read<>(
        RESOLVED,
        List.of(named),
        null,
        read -> {
          List<Hash> commits = log.commitsStartingWith(abbreviated.group(2));
          if (commits.size() != 1) {
            throw commits.isEmpty()
                ? new RepositoryException(
                    ErrorCode.REFERENCE_NOT_FOUND,
                    "No commit begins with '" + abbreviated.group(2) + "'",
                    null)
                : ApiException.badRequest(
                    "Several commits begin with '" + abbreviated.group(2) + "'. Give more digits.");
          }
          return ApiVersion.V2.body(
              read.authorize(
                      revisions.of(
                          named.name(),
                          commits.get(0) + requireNonNullElse(abbreviated.group(3), "")),
                      "Hash")
                  .at()
                  .toReference());
        });
  }

  private Item describe(Caller caller, Ref ref, @Nullable Hash base) {
    boolean shown = caller.maySeeHistoryOf(ref.name());
    CommitMeta head =
        shown && !ref.tip().isEmpty()
            ? CommitMessages.shown(
                repository,
                caller,
                ref.name(),
                repository.history(ref.tip(), ref.tip(), false).next().getCommitMeta())
            : null;
    return shown && base != null
        ? new Item(
            ref.name(),
            ref.type(),
            ref.tip().toString(),
            head,
            repository.countOnlyIn(ref.tip(), base, MOST_COUNTED),
            repository.countOnlyIn(base, ref.tip(), MOST_COUNTED))
        : new Item(ref.name(), ref.type(), ref.tip().toString(), head, null, null);
  }
}
