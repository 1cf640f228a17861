package io.refcache.store.postgres;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.model.Hash;
import io.refcache.model.RepositoryDescription;
import io.refcache.store.postgres.connection.Database;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.UUID;

/** The single row that describes the repository. */
public record RepositoryRow(Database database) {
  private static final String NEW_GENERATION =
      "update ${schema}.repository set cache_generation = gen_random_uuid(), cache_home = ${schema}.cache_home()";

  /** Creates the repository and its default branch, unless it exists. */
  public void initialize(String defaultBranch) {
    // No hold is needed: nobody can be a member before this row exists.
    String sql =
        """
        with created as (
          insert into ${schema}.repository (default_branch) values (?)
          on conflict do nothing returning default_branch)
        insert into ${schema}.refs (name, type, tip) select default_branch, 'BRANCH', ? from created
        """;
    database.execute(OTHER, sql, defaultBranch, Hash.EMPTY.toBytes());
  }

  public RepositoryDescription describe() {
    return database
        .optional(
            OTHER,
            "select id, default_branch, created_at from ${schema}.repository",
            row ->
                new RepositoryDescription(
                    row.getObject(1, UUID.class),
                    row.getString(2),
                    row.getTimestamp(3).toInstant()))
        .orElseThrow(() -> new IllegalStateException("The database holds no repository."));
  }

  /** For imported history: clients take the creation time as that of the oldest possible commit. */
  public void backdate(Instant createdAt) {
    String sql = "update ${schema}.repository set created_at = least(created_at, ?)";
    database.execute(OTHER, sql, createdAt.atOffset(ZoneOffset.UTC));
  }

  public String peerSecret() {
    return database.one(
        OTHER, "select peer_secret from ${schema}.repository", row -> row.getString(1));
  }

  public String peerKey() {
    return database.one(
        OTHER, "select peer_key from ${schema}.repository", row -> row.getString(1));
  }

  /** Makes every node empty its caches at its next heartbeat. */
  public void startCacheGeneration() {
    database.execute(OTHER, NEW_GENERATION);
  }

  /** The same if the database may have been restored while no node was watching. */
  public void startCacheGenerationIfRestored() {
    database.execute(
        OTHER, NEW_GENERATION + " where cache_home is distinct from ${schema}.cache_home()");
  }
}
