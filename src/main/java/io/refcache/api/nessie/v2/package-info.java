/** The routes under {@code /api/v2}. */
package io.refcache.api.nessie.v2;
