/** Server-sent events that follow a ref. */
package io.refcache.api.nessie.watch;
