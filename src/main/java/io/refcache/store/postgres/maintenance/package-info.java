/** The statements of imports, exports, cleanups and {@code gc}. */
package io.refcache.store.postgres.maintenance;
