/**
 * Collections that keep their items in temporary files, for work whose input can outgrow the heap.
 * Each takes a few megabytes of heap at most, and lives until its {@link
 * io.refcache.tools.disk.TempFiles} is closed. None is thread-safe, or usable after it has thrown.
 */
package io.refcache.tools.disk;
