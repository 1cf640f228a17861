package io.refcache.tools.gc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.iceberg.warehouse.StoredFile;
import io.refcache.tools.disk.Codec;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.TempFiles;
import io.refcache.tools.gc.TableDirectories.Directory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Files by directory, on disk. Those of one directory are added in a row. */
final class Listing {
  /** The most that S3 deletes in one call. */
  private static final int PAGE = 1000;

  private static final Codec<StoredFile> CODEC =
      new Codec<>(
          (out, file) -> {
            Codec.writeBytes(out, file.location().getBytes(UTF_8));
            out.writeLong(file.bytes());
            out.writeLong(file.modifiedMillis());
          },
          in ->
              new StoredFile(new String(Codec.readBytes(in), UTF_8), in.readLong(), in.readLong()));

  private final DiskQueue<StoredFile> files;
  private final Map<Directory, Long> counts = new LinkedHashMap<>();

  Listing(TempFiles temporary) {
    this.files = new DiskQueue<>(temporary, CODEC);
  }

  void add(Directory directory, StoredFile file) {
    files.add(file);
    counts.merge(directory, 1L, Long::sum);
  }

  long size() {
    return files.size();
  }

  /** Works once. */
  void forEachPage(BiConsumer<Directory, List<StoredFile>> action) {
    counts.forEach(
        (directory, count) -> {
          for (long left = count; left > 0; left -= PAGE) {
            action.accept(directory, files.poll((int) Math.min(left, PAGE)));
          }
        });
  }

  /** Works once. */
  void forEach(BiConsumer<Directory, StoredFile> action) {
    forEachPage((directory, page) -> page.forEach(file -> action.accept(directory, file)));
  }
}
