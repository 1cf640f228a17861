/** Deletes the objects that no ref reaches. */
package io.refcache.tools.cleanup;
