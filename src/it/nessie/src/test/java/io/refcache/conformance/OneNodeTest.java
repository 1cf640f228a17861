package io.refcache.conformance;

import java.net.URI;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.projectnessie.client.ext.NessieApiVersion;
import org.projectnessie.client.ext.NessieApiVersions;
import org.projectnessie.jaxrs.tests.BaseTestNessieRest;

/**
 * Nessie's suite against one node. That node has a database of its own, because the suite leaves a
 * repository configuration behind that fails its next run.
 */
@EnabledIfEnvironmentVariable(named = "LONE_NODE_URL", matches = ".+")
@NessieApiVersions(versions = {NessieApiVersion.V1, NessieApiVersion.V2})
class OneNodeTest extends BaseTestNessieRest {
  @RegisterExtension
  static final PublishedSuite SUITE =
      new PublishedSuite(() -> URI.create(System.getenv("LONE_NODE_URL")));
}
