package io.refcache.api.trees;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refcache.api.http.Query;
import io.refcache.model.RepositoryDescription;
import io.refcache.repository.Revision;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Detached;

/** Parses the refs of requests. Those in paths are remembered, which spares a hit the patterns. */
@Singleton
final class Revisions {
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

  Revision fromPath(String raw) {
    Revision revision = parsed.getIfPresent(raw);
    if (revision == null) {
      revision = Revision.parse(Query.decodePath(raw), defaultBranch);
      parsed.put(raw, revision);
    }
    return revision;
  }

  Revision of(@Nullable String name, @Nullable String hash) {
    return Revision.of(name, hash, defaultBranch);
  }

  /** The name under which access rules see a revision. */
  static String nameOf(Revision revision) {
    return requireNonNullElse(revision.name(), Detached.REF_NAME);
  }
}
