/**
 * Scan planning. {@code ScanPlanner} answers with one page: {@code Scan} resolves the request,
 * {@code FileSelector} finds the data files, {@code DeleteMatcher} their delete files, and {@code
 * PageWriter} writes them as the {@code Client} can safely take them.
 */
package io.refcache.iceberg.planning;
