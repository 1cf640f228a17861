package io.refcache.tools.gc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.iceberg.warehouse.FileKeys;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import java.util.List;

/** Files on disk, under any spelling of their locations. */
final class FileSet {
  private final DiskSet keys;

  FileSet(TempFiles files) {
    this.keys = new DiskSet(files);
  }

  void add(String file) {
    addKeys(FileKeys.of(file));
  }

  void addKeys(List<String> ofOneFile) {
    ofOneFile.forEach(key -> keys.add(key.getBytes(UTF_8)));
  }

  boolean contains(String file) {
    return keys.size() > 0
        && FileKeys.of(file).stream().anyMatch(key -> keys.contains(key.getBytes(UTF_8)));
  }

  long size() {
    return keys.size();
  }
}
