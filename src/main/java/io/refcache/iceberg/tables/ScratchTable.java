package io.refcache.iceberg.tables;

import io.refcache.iceberg.format.TableFormat;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** Lets Iceberg's library work on a table's metadata. A commit changes only this object. */
public final class ScratchTable implements TableOperations {
  private final FileIO io;
  private TableMetadata current;

  public ScratchTable(TableMetadata metadata, FileIO io) {
    this.current = metadata;
    this.io = io;
  }

  public Table table() {
    return new BaseTable(this, "scratch", report -> {});
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    current = metadata;
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String name) {
    return MetadataStore.folderOf(TableFormat.INSTANCE, current) + "/" + name;
  }

  /**
   * Never the one that the table's properties name, which would load a class of the writer's
   * choice.
   */
  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current.location(), Map.of());
  }
}
