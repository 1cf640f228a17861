package io.refcache.iceberg.warehouse;

import io.refcache.model.UnavailableException;
import io.refcache.support.MemoryAccount;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * Manifests and their lists for Iceberg's library. What it writes stays in memory until {@link
 * #save}, and it deletes nothing. It charges the calling thread's memory account, and several may
 * only read.
 */
public final class ManifestIO implements FileIO {
  private static final int MOST_INFLATION = 32;

  private final transient Warehouses warehouses;
  private final int limit;
  private final transient Consumer<Location> check;
  private final transient Map<String, InMemoryOutputFile> unsaved = new LinkedHashMap<>();
  private boolean keepsChanges;

  /** {@code check} refuses a file, by throwing, before it is read or written. */
  public ManifestIO(Warehouses warehouses, int limit, Consumer<Location> check) {
    this.warehouses = warehouses;
    this.limit = limit;
    this.check = check;
  }

  /** The usual check. */
  public static void requireIn(Collection<Location> directories, Location file) {
    if (!file.isInAny(directories)) {
      throw new ForbiddenException("The manifest %s is not in the table's directories.", file);
    }
  }

  @Override
  public InputFile newInputFile(String file) {
    if (unsaved.containsKey(file)) {
      return unsaved.get(file).toInputFile();
    }
    MemoryAccount memory = MemoryAccount.current();
    byte[] content;
    AvroSize size;
    try (var reading = memory.scope()) {
      content = warehouses.of(file).read(locate(file), false, limit);
      size = measure(file, content);
    }
    if (keepsChanges) {
      memory.charge(size.ofChanges());
    }
    return new ChargedFiles.Input(file, content, content.length + size.whileOpen());
  }

  /** For work of the library that keeps each entry which a manifest adds or deletes. */
  public <T> T keepingChanges(Supplier<T> work) {
    keepsChanges = true;
    try {
      return work.get();
    } finally {
      keepsChanges = false;
    }
  }

  /** The manifests of a list, with their sizes. */
  public void forEachManifest(String list, ObjLongConsumer<String> action) {
    forEachNamed(list, true, action);
  }

  /** The live data files or delete files of a manifest, with their sizes. */
  public void forEachFile(String manifest, ObjLongConsumer<String> action) {
    forEachNamed(manifest, false, action);
  }

  private void forEachNamed(String file, boolean isList, ObjLongConsumer<String> action) {
    try (var reading = MemoryAccount.current().scope()) {
      byte[] content = warehouses.of(file).read(locate(file), false, limit);
      new NamedFiles(new AvroFile(content, (long) MOST_INFLATION * limit), isList)
          .forEach(
              (named, size) -> {
                try {
                  action.accept(named, size);
                } catch (RuntimeException e) {
                  throw new OfAction(e);
                }
              });
    } catch (OfAction e) {
      throw e.failure;
    } catch (UnreadableFileException | ForbiddenException | UnavailableException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw damaged(file, e);
    }
  }

  /** Keeps the caller's own failure from passing for a damaged file. */
  private static final class OfAction extends RuntimeException {
    final RuntimeException failure;

    OfAction(RuntimeException failure) {
      this.failure = failure;
    }
  }

  private AvroSize measure(String file, byte[] content) {
    try {
      return AvroSize.of(content, (long) MOST_INFLATION * limit);
    } catch (IOException | RuntimeException e) {
      throw damaged(file, e);
    }
  }

  private static RuntimeException damaged(String file, Exception cause) {
    return cause instanceof RuntimeException refusal && MemoryAccount.isRefusal(refusal)
        ? refusal
        : new UnreadableFileException(
            file,
            "is damaged, is not Avro, or inflates to more than "
                + MOST_INFLATION
                + " times refcache.limits.max-metadata-bytes");
  }

  @Override
  public OutputFile newOutputFile(String file) {
    locate(file);
    return unsaved.computeIfAbsent(file, ChargedFiles.Output::new);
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
