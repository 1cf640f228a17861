/**
 * Puts a node together from its settings, in plain Java, for the server, commands and tests alike.
 * May touch everything below {@code repository}.
 */
package io.refcache.node;
