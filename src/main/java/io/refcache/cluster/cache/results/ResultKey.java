package io.refcache.cluster.cache.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.model.Hash;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a result is a function of. Since the key holds the state of the refs, not just
 * their names, no timing of loads and drops can make an outdated result reachable.
 *
 * @param refSet the token for the state of all refs, for kinds that depend on it
 * @param arguments the rest of the request
 * @param view names what the caller may see; callers with equal views share results
 */
public record ResultKey(
    ResultKind kind, List<RefState> refs, @Nullable Object refSet, String arguments, String view) {

  public ResultKey {
    if (kind.followsRefSet() == (refSet == null)) {
      throw new IllegalArgumentException("The ref set token does not fit a key of kind " + kind);
    }
  }

  /** A name for a commit-keyed result that is the same on every node; null for other results. */
  public @Nullable Hash portableName() {
    if (kind.source() != ResultKind.Source.COMMITS) {
      return null;
    }
    var text = new StringBuilder().append(kind.name()).append('/').append(kind.version());
    for (RefState ref : refs) {
      text.append(' ').append(ref.name()).append(' ').append(ref.type());
      text.append(' ').append(ref.commit());
    }
    text.append(' ').append(view.length()).append(':').append(view).append(arguments);
    return Hash.digest(text.toString().getBytes(UTF_8));
  }

  /** The same for one request at any state of its refs. */
  int hashWithoutCommits() {
    int hash = 31 * (31 * kind.name().hashCode() + view.hashCode()) + arguments.hashCode();
    for (RefState ref : refs) {
      hash = 31 * hash + ref.name().hashCode();
    }
    return hash;
  }

  /** Includes the cache's own entry and its place in the index of dependents. */
  int heapBytes() {
    int bytes = 280 + 2 * (arguments.length() + view.length());
    for (RefState ref : refs) {
      bytes += 384 + ref.name().length();
    }
    return bytes;
  }
}
