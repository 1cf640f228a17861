/**
 * The routes under {@code /api/v1}. They put requests into the terms of {@code api.nessie.trees}.
 * Only namespaces are their own.
 */
package io.refcache.api.nessie.v1;
