/** Streams of server-sent events. */
package io.refcache.api.http.events;
