package io.refcache.api.nessie;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refcache.api.http.Query;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.RepositoryDescription;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Parses the refs of requests. Those in URLs are remembered, which spares a hit the patterns. */
@Singleton
public final class Revisions {
  private final String defaultBranch;
  private final Cache<String, Revision> parsed =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(1024 * 1024)
          .<String, Revision>weigher((raw, revision) -> 256 + 2 * raw.length())
          .build();

  Revisions(RepositoryDescription description) {
    this.defaultBranch = description.defaultBranch();
  }

  public Revision fromPath(String raw) {
    Revision revision = parsed.getIfPresent(raw);
    if (revision == null) {
      revision = Revision.parse(Query.decodePath(raw), defaultBranch);
      parsed.put(raw, revision);
    }
    return revision;
  }

  /** From a name and a hash that are decoded already. With no name, the default branch is meant. */
  public Revision fromParameters(@Nullable String name, @Nullable String hash) {
    String named = requireNonNullElse(name, defaultBranch);
    // No raw path has a newline, nor has a valid name or hash.
    return parsed.get(named + '\n' + requireNonNullElse(hash, ""), unused -> of(named, hash));
  }

  public String defaultBranch() {
    return defaultBranch;
  }

  public Revision of(@Nullable String name, @Nullable String hash) {
    return Revision.of(name, hash, defaultBranch);
  }
}
