package io.refcache.api.nessie.trees;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Paging;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.FilteredIterator;
import io.refcache.api.nessie.JsonListing;
import io.refcache.api.nessie.NessieQuery;
import io.refcache.api.nessie.filter.Filter;
import io.refcache.api.nessie.filter.Vocabularies;
import io.refcache.api.nessie.trees.PageToken.Listing;
import io.refcache.api.serving.CommitMessages;
import io.refcache.api.serving.ReadContext;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Resolved;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.store.RefStore;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Branch;
import org.projectnessie.model.ImmutableReferenceHistoryResponse;
import org.projectnessie.model.ImmutableReferenceMetadata;
import org.projectnessie.model.Reference;
import org.projectnessie.model.ReferenceHistoryResponse;
import org.projectnessie.model.ReferenceHistoryState;
import org.projectnessie.model.ReferenceMetadata;
import org.projectnessie.model.SingleReferenceResponse;
import org.projectnessie.model.Tag;

/** The bodies of reads of refs. Written as if no cache existed. */
final class ReferenceReads {
  private static final int MAX_SCANNED_COMMITS = 1000;

  private final ApiVersion version;
  private final Repository repository;
  private final RefStore refs;
  private final String defaultBranch;

  ReferenceReads(ApiVersion version, Repository repository, RefStore refs, String defaultBranch) {
    this.version = version;
    this.repository = repository;
    this.refs = refs;
    this.defaultBranch = defaultBranch;
  }

  /** With metadata if a {@code baseline} is given. */
  BodyWriter one(ReadContext read, @Nullable Revision baseline) {
    Ref ref = requireNonNull(read.ref(read.revision(0)));
    Hash defaultTip = null;
    if (baseline != null) {
      defaultTip =
          seesDefault(read.caller()) ? requireNonNull(read.ref(baseline)).tip() : Hash.EMPTY;
    }
    Reference reference = describe(read.caller(), List.of(ref).iterator(), defaultTip).next();
    return version.body(
        version == ApiVersion.V1
            ? reference
            : SingleReferenceResponse.builder().reference(reference).build());
  }

  BodyWriter recentChanges(ReadContext read, Query query) {
    Ref ref = requireNonNull(read.ref(read.revision(0)));
    read.caller().require(Permission.LIST_COMMIT_LOG, ref.name());
    long commits = query.count("scan-commits", 0);
    if (commits > MAX_SCANNED_COMMITS) {
      throw badRequest("The parameter 'scan-commits' must be at most " + MAX_SCANNED_COMMITS);
    }
    ReferenceHistoryResponse changes = repository.recentChanges(ref, (int) commits);
    UnaryOperator<ReferenceHistoryState> shown =
        state ->
            state.meta() == null
                ? state
                : ReferenceHistoryState.referenceHistoryElement(
                    state.commitHash(),
                    state.commitConsistency(),
                    CommitMessages.shown(repository, read.caller(), ref.name(), state.meta()));
    return version.body(
        ImmutableReferenceHistoryResponse.copyOf(changes)
            .withCurrent(shown.apply(changes.current()))
            .withPrevious(changes.previous().stream().map(shown).toList()));
  }

  BodyWriter list(ReadContext read, Query query) {
    Caller caller = read.caller();
    Filter<Reference> filter = Vocabularies.REFERENCES.compile(query.get("filter"));
    PageToken token = PageToken.of(query, Listing.REFERENCES, 3);
    int size = Paging.size(query, Paging.ALL, Paging.ALL);
    Hash defaultTip =
        NessieQuery.fetchesAll(query) || filter.needsAll() ? defaultTip(caller, token) : null;
    var scan =
        token == null
            ? new RefScan(refs, filter.conditions(), "", null, size)
            : new RefScan(refs, filter.conditions(), token.name(1), token.number(0), size);
    Iterator<Ref> visible =
        new FilteredIterator<>(
            scan,
            ref -> true,
            ref -> caller.may(new Action(Permission.VIEW_REFERENCE, ref.name())));
    Iterator<Reference> described = describe(caller, visible, defaultTip);
    return new JsonListing<>(
            version,
            "references",
            new FilteredIterator<>(described, reference -> true, filter.start()),
            reference -> NessieQuery.fetchesAll(query) ? reference : withoutMetadata(reference))
        .paged(
            size,
            (last, next) ->
                PageToken.encode(
                    Listing.REFERENCES,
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
      return Iterators.transform(
          repository.describe(
              refs,
              defaultTip,
              ref -> caller.may(new Action(Permission.LIST_COMMIT_LOG, ref.name()))),
          described -> withShownMessage(caller, described));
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

  private Reference withShownMessage(Caller caller, Reference ref) {
    ReferenceMetadata metadata = ref.getMetadata();
    if (metadata == null || metadata.getCommitMetaOfHEAD() == null || !caller.isLimited()) {
      return ref;
    }
    ReferenceMetadata shown =
        ImmutableReferenceMetadata.copyOf(metadata)
            .withCommitMetaOfHEAD(
                CommitMessages.shown(
                    repository, caller, ref.getName(), metadata.getCommitMetaOfHEAD()));
    return ref instanceof Branch
        ? Branch.of(ref.getName(), ref.getHash(), shown)
        : Tag.of(ref.getName(), ref.getHash(), shown);
  }
}
