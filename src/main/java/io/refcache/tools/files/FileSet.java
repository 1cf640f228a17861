package io.refcache.tools.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.iceberg.warehouse.FileKeys;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import java.util.List;

/** Files on disk, under any spelling of their locations. */
public final class FileSet {
  private final DiskSet keys;

  public FileSet(TempFiles files) {
    this.keys = new DiskSet(files);
  }

  public void add(String file) {
    addKeys(FileKeys.of(file));
  }

  public void addKeys(List<String> ofOneFile) {
    ofOneFile.forEach(key -> keys.add(key.getBytes(UTF_8)));
  }

  public boolean contains(String file) {
    return keys.size() > 0
        && FileKeys.of(file).stream().anyMatch(key -> keys.contains(key.getBytes(UTF_8)));
  }

  public long size() {
    return keys.size();
  }
}
