/** Deletes the objects that no ref reaches. */
package io.refcache.maintenance.cleanup;
