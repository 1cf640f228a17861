package io.refcache.conformance;

import java.util.Map;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.view.ViewCatalogTests;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Iceberg's contract for views. */
class ViewCatalogTest extends ViewCatalogTests<NessieCatalog> {
  private static final String COMMIT_ID_DIFFERS =
      "Fails on Nessie too: NessieCatalog puts the commit's hash among a view's properties";

  @RegisterExtension final ScratchBranch branch = new ScratchBranch();
  private NessieCatalog catalog;

  @BeforeEach
  void openCatalog() {
    // The suite expects these catalog-wide defaults and overrides.
    catalog =
        branch.catalog(
            "nessie",
            Map.of(
                "view-default.key1", "catalog-default-key1",
                "view-default.key2", "catalog-default-key2",
                "view-default.key3", "catalog-default-key3",
                "view-override.key3", "catalog-override-key3",
                "view-override.key4", "catalog-override-key4"));
  }

  @Override
  protected NessieCatalog catalog() {
    return catalog;
  }

  @Override
  protected NessieCatalog tableCatalog() {
    return catalog;
  }

  @Override
  protected boolean requiresNamespaceCreate() {
    return true;
  }

  @Test
  @Override
  @Disabled(COMMIT_ID_DIFFERS)
  public void renameView() {
    super.renameView();
  }

  @Test
  @Override
  @Disabled(COMMIT_ID_DIFFERS)
  public void renameViewUsingDifferentNamespace() {
    super.renameViewUsingDifferentNamespace();
  }
}
