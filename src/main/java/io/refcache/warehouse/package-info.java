/**
 * Where tables' files are: locations and their owners, file access with the server's own rights,
 * and access for clients.
 */
package io.refcache.warehouse;
