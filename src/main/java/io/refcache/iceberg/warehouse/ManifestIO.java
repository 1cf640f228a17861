package io.refcache.iceberg.warehouse;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.support.MemoryAccount;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;

/**
 * Manifests and their lists for Iceberg's library. What it writes stays in memory until {@link
 * #save}, and it deletes nothing. It charges the calling thread's memory account, and several may
 * only read.
 */
public final class ManifestIO implements FileIO {
  /** The status of a manifest's entry whose file is no longer live. */
  public static final Long DELETED = 2L;

  private static final int STATUS = 0;
  private static final int LONGEST_PATH = 64 * 1024;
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
      content = read(file);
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
    forEachNamed(list, ManifestFile.PATH, ManifestFile.LENGTH, action);
  }

  /** The live data files or delete files of a manifest, with their sizes. */
  public void forEachFile(String manifest, ObjLongConsumer<String> action) {
    forEachNamed(manifest, DataFile.FILE_PATH, DataFile.FILE_SIZE, action);
  }

  private void forEachNamed(
      String file, NestedField path, NestedField size, ObjLongConsumer<String> action) {
    try (var reading = MemoryAccount.current().scope()) {
      forEachRecord(
          file,
          read(file),
          List.of(STATUS, path.fieldId(), size.fieldId()),
          key -> false,
          values -> {
            var named = (ByteBuffer) values[1];
            long bytes = (Long) values[2];
            checkArgument(named.remaining() <= LONGEST_PATH);
            if (!DELETED.equals(values[0])) {
              try {
                action.accept(new String(ByteBuffers.toByteArray(named), UTF_8), bytes);
              } catch (RuntimeException e) {
                throw new OfAction(e);
              }
            }
          });
    } catch (OfAction e) {
      throw e.failure;
    }
  }

  /** Blocks. The bytes stay charged. */
  public byte[] read(String file) {
    return unsaved.containsKey(file)
        ? unsaved.get(file).toByteArray()
        : warehouses.of(file).read(locate(file), false, limit);
  }

  /** As {@link AvroFields} has it. A failure of {@code action} means that the file is damaged. */
  public void forEachRecord(
      String file,
      byte[] content,
      List<Integer> ids,
      IntPredicate keys,
      Consumer<Object[]> action) {
    try {
      new AvroFields(new AvroFile(content, (long) MOST_INFLATION * limit), ids, keys)
          .forEach(action);
    } catch (OfAction e) {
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
