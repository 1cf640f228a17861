package io.refcache.catalog.writes;

import io.refcache.model.RepositoryException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import org.projectnessie.model.CommitMeta;

/** Adds the server's part to the metadata of a commit. */
public record CommitMetadata(Clock clock, String committer) {
  /** Refuses metadata that a client must not send. */
  public static CommitMeta check(CommitMeta meta) {
    requireUnset(meta.getCommitter() == null, "committer");
    requireUnset(meta.getCommitTime() == null, "commitTime");
    requireUnset(meta.getHash() == null, "hash");
    requireUnset(meta.getParentCommitHashes().isEmpty(), "parentCommitHashes");
    var texts = new ArrayList<>(meta.getAllAuthors());
    texts.add(meta.getMessage());
    texts.addAll(meta.getAllSignedOffBy());
    texts.addAll(meta.getAllProperties().keySet());
    meta.getAllProperties().values().forEach(texts::addAll);
    PreparedContent.requireUnicode(String.join(" ", texts), "The commit metadata");
    return meta;
  }

  public CommitMeta sign(CommitMeta meta) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    var signed = meta.toBuilder().committer(committer).commitTime(now);
    if (meta.getAllAuthors().isEmpty()) {
      signed.addAllAuthors(committer);
    }
    if (meta.getAuthorTime() == null) {
      signed.authorTime(now);
    }
    return signed.build();
  }

  private static void requireUnset(boolean unset, String field) {
    if (!unset) {
      throw RepositoryException.badRequest(
          "Cannot set '" + field + "' in the commit metadata: the server sets it.");
    }
  }
}
