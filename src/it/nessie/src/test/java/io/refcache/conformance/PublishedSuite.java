package io.refcache.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.client.ext.NessieClientResolver;
import org.projectnessie.model.Branch;

/** Points Nessie's suite at a server, and fails a run that missed a case. */
final class PublishedSuite extends NessieClientResolver
    implements BeforeAllCallback, AfterAllCallback, TestWatcher {
  private static final int V1_CASES = 29;
  private static final int V2_CASES = 159;

  private final Supplier<URI> server;
  private int passed;

  PublishedSuite(Supplier<URI> server) {
    this.server = server;
  }

  /** The API URLs of the nodes under test. */
  static List<URI> nodes() {
    String urls = Objects.requireNonNull(System.getenv("CATALOG_URLS"), "Use src/it/run");
    return Arrays.stream(urls.split(",")).map(url -> URI.create(url.strip())).toList();
  }

  @Override
  protected URI getBaseUri(ExtensionContext context) {
    return URI.create(server.get().toString().replaceFirst("api/v2/?$", ""));
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    try (var api =
        NessieClientBuilder.createClientBuilder("HTTP", null)
            .withUri(server.get())
            .build(NessieApiV2.class)) {
      assertThat(api.getAllReferences().get().getReferences())
          .as("The suite deletes every ref, so it runs only on an empty repository")
          .containsExactly(Branch.of("main", api.getConfig().getNoAncestorHash()));
    }
  }

  @Override
  public void testSuccessful(ExtensionContext context) {
    passed++;
  }

  @Override
  public void afterAll(ExtensionContext context) {
    boolean nested = context.getRequiredTestClass().getEnclosingClass() != null;
    if (!nested) {
      assertThat(passed)
          .as("cases that ran and passed")
          .isEqualTo(context.getUniqueId().contains("nessie-api:V1") ? V1_CASES : V2_CASES);
      passed = 0;
    }
  }
}
