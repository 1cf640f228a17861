package io.refcache.conformance;

import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;
import org.junit.jupiter.api.AfterEach;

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

  /** The kit cleans up only the namespaces of the tests that it runs itself. */
  @AfterEach
  void dropNestedNamespaces() {
    drop(Namespace.of("parent"));
  }

  private void drop(Namespace namespace) {
    if (catalog().namespaceExists(namespace)) {
      catalog().listNamespaces(namespace).forEach(this::drop);
      catalog().dropNamespace(namespace);
    }
  }
}
