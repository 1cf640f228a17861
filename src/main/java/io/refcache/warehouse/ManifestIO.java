package io.refcache.warehouse;

import io.refcache.support.MemoryAccount;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * Manifests and their lists for Iceberg's library. What it writes stays in memory until {@link
 * #save}, and it deletes nothing. For one thread, whose memory account it charges.
 */
public final class ManifestIO implements FileIO {
  private final transient Warehouses warehouses;
  private final int limit;
  private final transient Consumer<Location> check;
  private final transient Map<String, InMemoryOutputFile> unsaved = new LinkedHashMap<>();

  /** {@code check} refuses a file, by throwing, before it is read or written. */
  public ManifestIO(Warehouses warehouses, int limit, Consumer<Location> check) {
    this.warehouses = warehouses;
    this.limit = limit;
    this.check = check;
  }

  @Override
  public InputFile newInputFile(String file) {
    if (unsaved.containsKey(file)) {
      return unsaved.get(file).toInputFile();
    }
    // A manifest is let go once it has been gone through.
    try (var memory = MemoryAccount.current().scope()) {
      return new InMemoryInputFile(file, warehouses.of(file).read(locate(file), false, limit));
    }
  }

  @Override
  public OutputFile newOutputFile(String file) {
    locate(file);
    return unsaved.computeIfAbsent(file, location -> new InMemoryOutputFile(location));
  }

  @Override
  public void deleteFile(String file) {
    unsaved.remove(file);
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  public long unsavedBytes() {
    return unsaved.values().stream().mapToLong(file -> file.toInputFile().getLength()).sum();
  }

  public void save() {
    unsaved.forEach(
        (file, content) -> warehouses.of(file).write(locate(file), content.toByteArray()));
    unsaved.clear();
  }

  private Location locate(String file) {
    Location location = warehouses.require(file);
    check.accept(location);
    return location;
  }
}
