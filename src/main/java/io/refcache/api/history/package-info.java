/**
 * Refcache's own routes for everyday work: the record of changes, diffs in a table's terms, revert
 * and restore. They have Nessie's keys and error body.
 */
package io.refcache.api.history;
