package io.refcache.api.usage;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNullElse;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.Paging;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.Keys;
import io.refcache.api.usage.UsageBodies.UsageOfReference;
import io.refcache.api.usage.UsageBodies.UsageOfReferences;
import io.refcache.api.usage.UsageBodies.UsageOfTable;
import io.refcache.api.usage.UsageBodies.UsageOfTables;
import io.refcache.api.usage.UsageBodies.UsageTotal;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.Hash;
import io.refcache.model.RepositoryException;
import io.refcache.model.UnavailableException;
import io.refcache.model.usage.RefUsage;
import io.refcache.model.usage.UsageSubject;
import io.refcache.store.RefStore;
import io.refcache.store.postgres.connection.Database;
import io.refcache.usage.Subjects;
import io.refcache.usage.UsageAnswer;
import io.refcache.usage.UsageCounts;
import io.refcache.usage.report.CallerReport;
import io.refcache.usage.report.TableReports;
import io.refcache.usage.report.TableReports.TableUsage;
import io.refcache.usage.report.UsageReports;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.ContentKeyErrorDetails;
import org.projectnessie.error.ErrorCode;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;
import org.projectnessie.model.EntriesResponse.Entry;
import org.projectnessie.model.types.ContentTypes;

/**
 * Answers the usage routes with what the caller may see. Rules speak of a table on a ref, so a
 * table is looked for on one, but its counts are those of all. So they also need the right to read
 * it at any commit. Runs on a worker.
 */
final class UsageAnswers {
  private static final int BUSIEST_BY_DEFAULT = 20;
  private static final int IDLE_BY_DEFAULT = 1000;

  private record IdlePosition(Instant lastActive, String name) {}

  private final UsageCounts counts;
  private final RefStore refs;
  private final Repository repository;
  private final UsageReports refReports;
  private final TableReports tableReports;
  private final String defaultBranch;

  UsageAnswers(
      UsageCounts counts,
      Database database,
      RefStore refs,
      Repository repository,
      String defaultBranch) {
    this.counts = counts;
    this.refs = refs;
    this.repository = repository;
    this.refReports = new UsageReports(database);
    this.tableReports = new TableReports(database, repository);
    this.defaultBranch = defaultBranch;
  }

  UsageTotal ref(Caller caller, String given) {
    String name = visibleName(caller, given);
    try {
      tipOf(name);
    } catch (UnavailableException e) {
      // Whether it still exists is unknown. Its total, if cached, is of use all the same.
    }
    return total(UsageSubject.ref(name));
  }

  UsageTotal table(Caller caller, String given, Query query) {
    ContentKey key = Keys.parse(given);
    String ref = visibleName(caller, requireNonNullElse(query.get("ref"), defaultBranch));
    caller.require(Permission.VIEW_REFERENCE, Detached.REF_NAME);
    Content content;
    try {
      content = repository.contents(tipOf(ref), List.of(key)).get(key);
    } catch (UnavailableException e) {
      // Its type is unknown, so only a caller who may read it whatever its type gets an answer.
      for (Content.Type type : ContentTypes.all()) {
        if (!maySee(caller, ref, key, type)) {
          throw e;
        }
      }
      return total(Subjects.table(key));
    }
    Content.Type type = content == null ? null : content.getType();
    neededFor(ref, key, type).forEach(caller::require);
    if (content == null) {
      throw new RepositoryException(
          ErrorCode.CONTENT_NOT_FOUND,
          "There is no table '%s' on '%s'. The parameter 'ref' names another ref to look on."
              .formatted(key, ref),
          ContentKeyErrorDetails.contentKeyErrorDetails(key));
    }
    return total(Subjects.table(key));
  }

  UsageOfReferences busiestRefs(Caller caller, Query query) {
    int limit = UsageQuery.limit(query, BUSIEST_BY_DEFAULT);
    List<RefUsage> busiest = refReports.busiestRefs(limit, visibleRefs(caller));
    return new UsageOfReferences(
        busiest.stream().map(UsageOfReference::of).toList(), null, null, null);
  }

  UsageOfReferences idleRefs(Caller caller, Query query) {
    Duration idleFor = UsageQuery.idleFor(query);
    int limit = UsageQuery.limit(query, IDLE_BY_DEFAULT);
    IdlePosition after =
        requireNonNullElse(
            Paging.position(query, "page-token", this::idlePosition),
            new IdlePosition(Instant.EPOCH, ""));
    List<RefUsage> idle =
        refReports.idleRefs(
            idleFor, after.lastActive(), after.name(), limit + 1, visibleRefs(caller));
    RefUsage last = idle.size() > limit ? idle.get(limit - 1) : null;
    return new UsageOfReferences(
        idle.stream().limit(limit).map(UsageOfReference::of).toList(),
        last != null,
        last == null ? null : Paging.token(last.lastActive() + " " + last.name()),
        refReports.gapWithin(idleFor));
  }

  UsageOfTables busiestTables(Caller caller, Query query) {
    int limit = UsageQuery.limit(query, BUSIEST_BY_DEFAULT);
    String ref = listableRef(caller, query);
    List<TableUsage> busiest = tableReports.busiest(tipOf(ref), limit, visibleTables(caller, ref));
    return new UsageOfTables(busiest.stream().map(UsageOfTable::of).toList(), null, null);
  }

  UsageOfTables idleTables(Caller caller, Query query) {
    Duration idleFor = UsageQuery.idleFor(query);
    if (idleFor.compareTo(TableReports.LONGEST_IDLENESS) > 0) {
      throw badRequest(
          "The parameter 'for' may be %dd at most: older counts of tables are not kept"
              .formatted(TableReports.LONGEST_IDLENESS.toDays()));
    }
    int limit = UsageQuery.limit(query, IDLE_BY_DEFAULT);
    ContentKey from = Paging.position(query, "page-token", Keys::parse);
    KeyRange range = from == null ? KeyRange.ALL : KeyRange.ALL.resumeAt(from);
    String ref = listableRef(caller, query);
    List<TableUsage> idle =
        tableReports.idle(tipOf(ref), range, idleFor, limit + 1, visibleTables(caller, ref));
    return new UsageOfTables(
        idle.stream().limit(limit).map(UsageOfTable::of).toList(),
        idle.size() > limit,
        idle.size() > limit ? Paging.token(idle.get(limit).key().toPathStringEscaped()) : null);
  }

  private UsageTotal total(UsageSubject subject) {
    UsageAnswer total = counts.usageOf(subject);
    CallerReport callers = counts.callersOf(subject);
    return callers == null
        ? new UsageTotal(total.usage(), total.partial(), null, null)
        : new UsageTotal(total.usage(), total.partial(), callers.top(), callers.days());
  }

  private Hash tipOf(String name) {
    return refs.find(name).orElseThrow(() -> RepositoryException.refNotFound(name)).tip();
  }

  private String listableRef(Caller caller, Query query) {
    String ref = visibleName(caller, requireNonNullElse(query.get("ref"), defaultBranch));
    caller.require(Permission.READ_ENTRIES, ref);
    caller.require(Permission.VIEW_REFERENCE, Detached.REF_NAME);
    return ref;
  }

  private String visibleName(Caller caller, String given) {
    String name = name(given);
    caller.require(Permission.VIEW_REFERENCE, name);
    return name;
  }

  private String name(String given) {
    Revision revision = Revision.parse(given, defaultBranch);
    String name = revision.name();
    if (name == null || !revision.isPlainName()) {
      throw badRequest("Usage takes the name of a branch or tag, without a hash");
    }
    return name;
  }

  private IdlePosition idlePosition(String text) {
    String[] parts = text.split(" ", 2);
    Instant lastActive = Instant.parse(parts[0]);
    if (lastActive.isBefore(Instant.EPOCH)
        || lastActive.getEpochSecond() > Integer.MAX_VALUE * 4L) {
      throw new IllegalArgumentException("not a time that the database gives");
    }
    return new IdlePosition(lastActive, name(parts[1]));
  }

  private static Predicate<String> visibleRefs(Caller caller) {
    return name -> caller.may(new Action(Permission.VIEW_REFERENCE, name));
  }

  private static Predicate<Entry> visibleTables(Caller caller, String ref) {
    return entry -> maySee(caller, ref, entry.getName(), entry.getType());
  }

  private static boolean maySee(
      Caller caller, String ref, ContentKey key, Content.@Nullable Type type) {
    return neededFor(ref, key, type).allMatch(caller::may);
  }

  private static Stream<Action> neededFor(String ref, ContentKey key, Content.@Nullable Type type) {
    return Stream.of(ref, Detached.REF_NAME)
        .flatMap(
            on ->
                Stream.of(Permission.READ_CONTENT_KEY, Permission.READ_ENTITY_VALUE)
                    .map(permission -> new Action(permission, on, key, type)));
  }
}
