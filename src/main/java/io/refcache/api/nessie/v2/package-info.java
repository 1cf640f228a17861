/**
 * The routes under {@code /api/v2/trees}. May touch the other sub-packages of {@code api} except
 * {@code rest}, and what {@code api} may.
 */
package io.refcache.api.nessie.v2;
