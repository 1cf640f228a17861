package io.refcache.conformance;

import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;

/** The kit's tests of tables, with two more features that it has no switch for. */
class TableKitTest extends RESTCompatibilityKitCatalogTests {
  @Override
  protected boolean supportsNestedNamespaces() {
    return true;
  }

  @Override
  protected boolean supportsNamesWithSlashes() {
    return true;
  }
}
