package io.refcache.iceberg.planning;

import io.refcache.iceberg.manifests.FileEntry;
import java.util.List;
import org.apache.iceberg.DeleteFile;

/**
 * A data file of a page, with its place in the plan and the delete files that apply to it.
 *
 * @param isWhole the client need not filter its rows
 */
record Task(FileEntry<?> file, int manifest, int row, boolean isWhole, List<DeleteFile> deletes) {}
