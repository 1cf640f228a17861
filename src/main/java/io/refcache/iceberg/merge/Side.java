package io.refcache.iceberg.merge;

import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.TableMetadata;

/**
 * What the source or the target did to a table's rows. Its activity is worked out if it is needed.
 */
record Side(FileChanges files, Supplier<Activity> lazyActivity) {
  Activity activity() {
    return lazyActivity.get();
  }

  TableMetadata metadata() {
    return files.side();
  }

  /** Its new data files, unless they hold only the rows of the base. */
  List<ContentFile<?>> newRows() {
    List<ContentFile<?>> added = files.added(FileContent.DATA);
    return added.isEmpty() || activity().onlyCompacts() ? List.of() : added;
  }
}
