/**
 * CEL filters of listings: compiling, bounded evaluation, and the conditions that an index can
 * answer. Does no I/O.
 */
package io.refcache.api.nessie.filter;
