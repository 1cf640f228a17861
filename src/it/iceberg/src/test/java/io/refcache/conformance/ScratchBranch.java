package io.refcache.conformance;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.nessie.NessieCatalog;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.model.Branch;

/** Gives each case an empty branch of its own, and catalogs on it. Files stay in memory. */
final class ScratchBranch implements BeforeEachCallback, AfterEachCallback {
  private static final String URL =
      Objects.requireNonNull(System.getenv("CATALOG_URLS"), "Use src/it/run")
          .split(",", -1)[0]
          .strip();
  private static final NessieApiV2 API =
      NessieClientBuilder.createClientBuilder("HTTP", null).withUri(URL).build(NessieApiV2.class);
  private static final Configuration HADOOP = new Configuration();

  private final String name = "iceberg-" + UUID.randomUUID();
  private final List<NessieCatalog> catalogs = new ArrayList<>();

  NessieCatalog catalog(String catalogName, Map<String, String> more) {
    var properties = new HashMap<String, String>();
    properties.put(CatalogProperties.URI, URL);
    properties.put("ref", name);
    properties.put(CatalogProperties.WAREHOUSE_LOCATION, "file:/warehouse");
    properties.put(CatalogProperties.FILE_IO_IMPL, InMemoryFileIO.class.getName());
    properties.putAll(more);
    var catalog = new NessieCatalog();
    catalog.setConf(HADOOP);
    catalog.initialize(catalogName, properties);
    catalogs.add(catalog);
    return catalog;
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    API.createReference().reference(Branch.of(name, API.getConfig().getNoAncestorHash())).create();
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    for (var catalog : catalogs) {
      catalog.close();
    }
    API.deleteReference().reference(API.getReference().refName(name).get()).delete();
  }
}
