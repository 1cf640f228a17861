package io.refcache.tables.merge;

import org.apache.iceberg.TableMetadata;

/** What the source or the target did to a table's rows. */
record Side(FileChanges files, Lineage lineage) {
  boolean keepsRows() {
    return files.onlyAppends() || lineage.keepsRows();
  }

  TableMetadata metadata() {
    return files.side();
  }
}
