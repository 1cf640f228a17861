package io.refcache.conformance;

import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.projectnessie.client.ext.NessieApiVersion;
import org.projectnessie.client.ext.NessieApiVersions;
import org.projectnessie.jaxrs.tests.BaseTestNessieRest;

/**
 * Nessie's suite, with each request sent to the next node. The suite expects every read to show the
 * write before it, so a stale cache fails it.
 */
@DisabledIfEnvironmentVariable(
    named = "CATALOG_URLS",
    matches = "[^,]+",
    disabledReason = "Only one node was given")
@NessieApiVersions(versions = {NessieApiVersion.V1, NessieApiVersion.V2})
class RoundRobinTest extends BaseTestNessieRest {
  @Order(1)
  @RegisterExtension
  static final RoundRobinProxy PROXY = new RoundRobinProxy(PublishedSuite.nodes());

  @Order(2)
  @RegisterExtension
  static final PublishedSuite SUITE = new PublishedSuite(PROXY::uri);
}
