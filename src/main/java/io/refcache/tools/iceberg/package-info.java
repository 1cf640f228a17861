/** Registers what another Iceberg REST catalog holds. */
package io.refcache.tools.iceberg;
