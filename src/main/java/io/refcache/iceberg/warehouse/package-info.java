/**
 * Where tables' files are: locations, file access with the server's own rights, and access for
 * clients.
 */
package io.refcache.iceberg.warehouse;
