package io.refcache.tools.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.StoredFile;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells whether files exist, under just the name that a reader would ask for. A bucket is listed,
 * since that answers for a thousand files in a call. Any thread may ask.
 */
final class StoredSizes {
  enum Finding {
    THERE,
    OTHER_SIZE,
    MISSING,
    OUTSIDE
  }

  private static final Pattern LOCAL =
      Pattern.compile("(?:file:(?://[^/]*)?)?(/.*)", Pattern.DOTALL | Pattern.CASE_INSENSITIVE);

  /** Clients take several schemes, and Azure's hosts, for one store. */
  private static final Pattern REMOTE = Pattern.compile("^[\\w+.-]+://([^/@]*)[^/]*");

  private final Warehouses warehouses;
  private final Map<String, Supplier<Boolean>> listings = new ConcurrentHashMap<>();
  private final Set<String> listed = ConcurrentHashMap.newKeySet();

  /** Each file with its size, and with -1. */
  private final DiskSet known;

  StoredSizes(Warehouses warehouses, TempFiles files) {
    this.warehouses = warehouses;
    this.known = new DiskSet(files);
  }

  /** {@code bytes} is -1 for any size. */
  Finding find(String file, long bytes) {
    Matcher local = LOCAL.matcher(file);
    if (local.matches()) {
      var path = new File(local.group(1));
      if (warehouses.all().stream()
          .noneMatch(each -> ("file://" + path).startsWith(each.root().asDirectory()))) {
        return Finding.OUTSIDE;
      }
      return !path.isFile()
          ? Finding.MISSING
          : bytes < 0 || path.length() == bytes ? Finding.THERE : Finding.OTHER_SIZE;
    } else if (!has(file, -1) && !list(file.substring(0, Math.max(0, file.lastIndexOf('/'))))) {
      return Finding.OUTSIDE;
    }
    return has(file, bytes) ? Finding.THERE : has(file, -1) ? Finding.OTHER_SIZE : Finding.MISSING;
  }

  /** Returns once the folder's files are known, or false if it is in no warehouse. */
  boolean list(String folder) {
    for (int end = folder.length(); end > 0; end = folder.lastIndexOf('/', end - 1)) {
      if (listed.contains(folder.substring(0, end))) {
        return true;
      }
    }
    return LOCAL.matcher(folder).matches()
        || listings
            .computeIfAbsent(folder, unused -> Suppliers.memoize(() -> listNow(folder)))
            .get();
  }

  private boolean listNow(String folder) {
    if (!warehouses.holds(folder)) {
      return false;
    }
    warehouses.of(folder).list(Location.parse(folder).orElseThrow(), this::note);
    listed.add(folder);
    return true;
  }

  private synchronized void note(List<StoredFile> page) {
    for (StoredFile file : page) {
      known.add(key(file.location(), -1));
      known.add(key(file.location(), file.bytes()));
    }
  }

  private synchronized boolean has(String file, long bytes) {
    return known.contains(key(file, bytes));
  }

  private static byte[] key(String file, long bytes) {
    return (bytes + " " + REMOTE.matcher(file).replaceFirst("$1")).getBytes(UTF_8);
  }
}
