package io.refcache.api.nessie;

import io.refcache.model.Hash;
import io.refcache.model.RepositoryDescription;
import org.projectnessie.model.ImmutableNessieConfiguration;

/** What clients ask before their first call. */
public final class ServerConfiguration {
  private static final String SPEC_VERSION = "2.2.0";

  private ServerConfiguration() {}

  /** API v1 has only two of the fields. */
  public static byte[] json(ApiVersion version, RepositoryDescription description) {
    return version.write(
        ImmutableNessieConfiguration.builder()
            .defaultBranch(description.defaultBranch())
            .minSupportedApiVersion(1)
            .maxSupportedApiVersion(2)
            .actualApiVersion(2)
            .specVersion(SPEC_VERSION)
            .noAncestorHash(Hash.EMPTY.toString())
            .repositoryCreationTimestamp(description.createdAt())
            .oldestPossibleCommitTimestamp(description.createdAt())
            .build());
  }
}
