/** What lies behind a content's pointer: Iceberg's metadata, and the files in the warehouses. */
package io.refcache.iceberg;
