/**
 * CEL filters of listings: compiling, bounded evaluation, and the conditions that an index can
 * answer. Does no I/O. May touch {@code api.http} for its errors, and {@code model}.
 */
package io.refcache.api.nessie.filter;
