package io.refcache.tools.gc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.refcache.iceberg.warehouse.StoredFile;
import io.refcache.tools.disk.Codec;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.TempFiles;
import io.refcache.tools.gc.TableDirectories.Directory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Files by directory, on disk. In the order in which they were added. */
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

  private record Page(Directory directory, int size) {}

  private final DiskQueue<StoredFile> files;
  private final List<Page> pages = new ArrayList<>();

  Listing(TempFiles temporary) {
    this.files = new DiskQueue<>(temporary, CODEC);
  }

  void add(Directory directory, StoredFile file) {
    files.add(file);
    Page last = Iterables.getLast(pages, null);
    if (last != null && last.directory().equals(directory) && last.size() < PAGE) {
      pages.set(pages.size() - 1, new Page(directory, last.size() + 1));
    } else {
      pages.add(new Page(directory, 1));
    }
  }

  long size() {
    return files.size();
  }

  /** Works once. */
  void forEachPage(BiConsumer<Directory, List<StoredFile>> action) {
    pages.forEach(page -> action.accept(page.directory(), files.poll(page.size())));
  }

  /** Works once. */
  void forEach(BiConsumer<Directory, StoredFile> action) {
    forEachPage((directory, page) -> page.forEach(file -> action.accept(directory, file)));
  }
}
