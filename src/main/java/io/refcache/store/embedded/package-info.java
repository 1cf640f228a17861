/**
 * A real PostgreSQL that the service starts for itself when it is given no database. Touches files
 * and processes, and no other package.
 */
@NullMarked
package io.refcache.store.embedded;

import org.jspecify.annotations.NullMarked;
