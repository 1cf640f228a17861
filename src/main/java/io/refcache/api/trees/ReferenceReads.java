package io.refcache.api.trees;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNull;

import io.refcache.api.access.Action;
import io.refcache.api.access.Caller;
import io.refcache.api.access.Permission;
import io.refcache.api.filter.Filter;
import io.refcache.api.filter.Vocabularies;
import io.refcache.api.http.Chunks;
import io.refcache.api.http.JsonListing;
import io.refcache.api.http.Query;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RepositoryDescription;
import io.refcache.repository.Repository;
import io.refcache.repository.Resolved;
import io.refcache.store.RefStore;
import jakarta.inject.Singleton;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Branch;
import org.projectnessie.model.Reference;
import org.projectnessie.model.SingleReferenceResponse;
import org.projectnessie.model.Tag;

/** The bodies of reads of refs. Written as if no cache existed. */
@Singleton
final class ReferenceReads {
  private static final int MAX_SCANNED_COMMITS = 1000;

  private final Repository repository;
  private final RefStore refs;
  private final String defaultBranch;

  ReferenceReads(Repository repository, RefStore refs, RepositoryDescription description) {
    this.repository = repository;
    this.refs = refs;
    this.defaultBranch = description.defaultBranch();
  }

  static SingleReferenceResponse response(Reference reference) {
    return SingleReferenceResponse.builder().reference(reference).build();
  }

  Chunks one(Read read) {
    Ref ref = requireNonNull(read.first().ref());
    Hash defaultTip = null;
    if (read.query().fetchesAll()) {
      defaultTip =
          seesDefault(read.caller()) ? requireNonNull(read.second().ref()).tip() : Hash.EMPTY;
    }
    return Chunks.of(response(describe(read.caller(), List.of(ref).iterator(), defaultTip).next()));
  }

  Chunks recentChanges(Read read) {
    Ref ref = requireNonNull(read.first().ref());
    read.caller().require(Permission.LIST_COMMIT_LOG, ref.name());
    long commits = read.query().count("scan-commits", 0);
    if (commits > MAX_SCANNED_COMMITS) {
      throw badRequest("The parameter 'scan-commits' must be at most " + MAX_SCANNED_COMMITS);
    }
    return Chunks.of(repository.recentChanges(ref, (int) commits));
  }

  Chunks list(Read read) {
    Query query = read.query();
    Caller caller = read.caller();
    Filter<Reference> filter = Vocabularies.REFERENCES.compile(query.get("filter"));
    PageToken token = PageToken.of(query, Route.REFERENCES, 3);
    long size = query.maxRecords(0);
    Hash defaultTip = query.fetchesAll() || filter.needsAll() ? defaultTip(caller, token) : null;
    var scan =
        token == null
            ? new RefScan(refs, filter.conditions(), "", null, size)
            : new RefScan(refs, filter.conditions(), token.name(1), token.number(0), size);
    Iterator<Ref> visible =
        new Selection<>(
            scan,
            ref -> true,
            ref -> caller.may(new Action(Permission.VIEW_REFERENCE, ref.name())));
    Iterator<Reference> described = describe(caller, visible, defaultTip);
    return new JsonListing<>(
            "references",
            new Selection<>(described, reference -> true, filter.start()),
            reference -> query.fetchesAll() ? reference : withoutMetadata(reference))
        .paged(
            size,
            (last, next) ->
                PageToken.encode(
                    Route.REFERENCES,
                    scan.snapshot(),
                    last.getName(),
                    Objects.toString(defaultTip, "")));
  }

  private static Reference withoutMetadata(Reference reference) {
    return reference instanceof Branch
        ? Branch.of(reference.getName(), reference.getHash())
        : Tag.of(reference.getName(), reference.getHash());
  }

  /** All pages measure their distances from the tip that the first one saw. */
  private Hash defaultTip(Caller caller, @Nullable PageToken token) {
    if (!seesDefault(caller)) {
      return Hash.EMPTY;
    }
    Hash tip = refs.find(defaultBranch).map(Ref::tip).orElse(Hash.EMPTY);
    Hash pinned = token == null ? null : token.optionalHash(2);
    // A token can name any commit.
    return pinned != null && (!caller.isLimitedByRef() || repository.isInHistory(pinned, tip))
        ? pinned
        : tip;
  }

  private boolean seesDefault(Caller caller) {
    return caller.may(new Action(Permission.VIEW_REFERENCE, defaultBranch));
  }

  /** With metadata if {@code defaultTip} is given and the caller may read the ref's history. */
  private Iterator<Reference> describe(
      Caller caller, Iterator<Ref> refs, @Nullable Hash defaultTip) {
    if (defaultTip != null) {
      return repository.describe(
          refs, defaultTip, ref -> caller.may(new Action(Permission.LIST_COMMIT_LOG, ref.name())));
    }
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return refs.hasNext();
      }

      @Override
      public Reference next() {
        Ref ref = refs.next();
        return new Resolved(ref, ref.tip()).toReference();
      }
    };
  }
}
