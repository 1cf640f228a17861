package io.refcache.api.trees;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNullElse;

import io.refcache.api.access.Caller;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.cache.RefCache;
import io.refcache.cache.results.RefState;
import io.refcache.cache.results.ResultKey;
import io.refcache.cache.results.ResultKind;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.repository.Revision;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One read: what it asks for, the state of the refs that it names, and the key of its result. */
final class Read {
  /** A revision of the request, and what its name was found to be during the request. */
  static final class Side {
    final Revision revision;
    @Nullable RefLookup lookup;

    Side(Revision revision) {
      this.revision = revision;
    }

    /** The name, if it still has to be looked up. */
    @Nullable String pendingName() {
      return lookup == null ? revision.name() : null;
    }

    @Nullable Ref ref() {
      return lookup instanceof RefLookup.Found found ? found.ref() : null;
    }

    String name() {
      return Revisions.nameOf(revision);
    }

    private RefState state() {
      Ref ref = ref();
      Hash start = revision.start();
      return ref == null
          ? new RefState(name(), null, start)
          : new RefState(ref.name(), ref.type(), start == null ? ref.tip() : start);
    }
  }

  final Exchange exchange;
  final TreePath path;
  final @Nullable RequestBody body;
  final List<Side> sides;
  private final @Nullable ResultKind kind;
  private @Nullable Query query;

  Read(Exchange exchange, TreePath path, @Nullable RequestBody body, Revisions revisions) {
    this.exchange = exchange;
    this.path = path;
    this.body = body;
    this.kind = kindOf(path.route());
    if (path.route() == Route.REFERENCES) {
      sides = List.of();
      return;
    }
    var first = new Side(revisions.fromPath(path.ref()));
    if ((path.route() == Route.REFERENCE || path.route() == Route.RECENT_CHANGES)
        && !first.revision.isPlainName()) {
      throw badRequest("Hashes are not allowed when fetching a reference by name");
    }
    if (kind == ResultKind.DIFF) {
      sides = List.of(first, new Side(revisions.fromPath(path.argument())));
    } else if (kind == ResultKind.REFERENCE_WITH_METADATA) {
      sides = List.of(first, new Side(revisions.fromPath("-")));
    } else {
      sides = List.of(first);
    }
  }

  Side first() {
    return sides.get(0);
  }

  Side second() {
    return sides.get(1);
  }

  Caller caller() {
    return exchange.caller();
  }

  Query query() {
    if (query == null) {
      query = new Query(exchange.request().query());
    }
    return query;
  }

  /** Whether the result takes one look-up in an index at most, and no ref but its own. */
  boolean isSmall() {
    return kind == ResultKind.REFERENCE
        || (kind == ResultKind.CONTENT && first().revision.steps().isEmpty());
  }

  /** Whether the result follows from the look-up of the names alone. */
  boolean needsOnlyRefs() {
    return kind == ResultKind.REFERENCE || missingName() != null;
  }

  void found(String name, RefLookup lookup) {
    for (Side side : sides) {
      if (name.equals(side.pendingName())) {
        side.lookup = lookup;
      }
    }
  }

  /** The first name that no ref has, if any. */
  @Nullable String missingName() {
    for (Side side : sides) {
      if (side.lookup instanceof RefLookup.Missing) {
        return side.name();
      }
    }
    return null;
  }

  /** The key of the result, once all names are looked up; null if it is not to be cached. */
  @Nullable ResultKey key(RefCache refCache) {
    String view = caller().view();
    String missing = missingName();
    if (missing != null) {
      var state = new RefState(missing, null, null);
      // The first name counts too: if the caller may not view it, the answer is a denial.
      return new ResultKey(
          ResultKind.MISSING_REFERENCE, List.of(state), null, first().name(), view);
    }
    String arguments = arguments();
    if (kind == null || arguments == null) {
      return null;
    }
    if (sides.isEmpty()) {
      Object token = refCache.refSetToken();
      return token == null ? null : new ResultKey(kind, List.of(), token, arguments, view);
    }
    return new ResultKey(kind, states(), null, arguments, view);
  }

  private List<RefState> states() {
    if (sides.size() == 1 && !dependsOnTip(first())) {
      return List.of(first().state());
    }
    List<RefState> states = new ArrayList<>(4);
    sides.forEach(side -> states.add(side.state()));
    for (Side side : sides) {
      Ref ref = side.ref();
      if (ref != null && dependsOnTip(side)) {
        states.add(new RefState(ref.name(), ref.type(), ref.tip()));
      }
    }
    return List.copyOf(states);
  }

  /** Whether the tip matters although the read may start at a hash. See {@link Place}. */
  private boolean dependsOnTip(Side side) {
    return (side.revision.start() != null && caller().isLimitedByRef())
        || (kind == ResultKind.HISTORY && limitStartsAtTip());
  }

  private boolean limitStartsAtTip() {
    String limit = query().get("limit-hash");
    return limit != null && !limit.isEmpty() && Character.digit(limit.charAt(0), 16) < 0;
  }

  /** All of the request but its names and starting commits. No part but the last has a newline. */
  private @Nullable String arguments() {
    String contentKey = kind == ResultKind.CONTENT ? path.argument() : "";
    String rawQuery = requireNonNullElse(exchange.request().query(), "");
    String posted = body == null ? "" : body.asKey();
    if (posted == null) {
      return null;
    }
    String steps = "";
    for (int i = 0; i < sides.size(); i++) {
      List<Revision.Step> ofSide = sides.get(i).revision.steps();
      steps = ofSide.isEmpty() ? steps : steps + i + ofSide;
    }
    return rawQuery.isEmpty() && posted.isEmpty() && steps.isEmpty()
        ? contentKey
        : contentKey + '\n' + steps + '\n' + rawQuery + '\n' + posted;
  }

  private @Nullable ResultKind kindOf(Route route) {
    return switch (route) {
      case REFERENCE -> fetchesAll() ? ResultKind.REFERENCE_WITH_METADATA : ResultKind.REFERENCE;
      case REFERENCES -> fetchesAll() ? ResultKind.REFERENCES_WITH_METADATA : ResultKind.REFERENCES;
      case CONTENT -> ResultKind.CONTENT;
      case CONTENTS -> ResultKind.CONTENTS;
      case ENTRIES -> ResultKind.ENTRIES;
      case HISTORY -> ResultKind.HISTORY;
      case DIFF -> ResultKind.DIFF;
      default -> null;
    };
  }

  private boolean fetchesAll() {
    return exchange.request().query() != null && query().fetchesAll();
  }
}
