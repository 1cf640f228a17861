/**
 * Puts a node together from its settings, in plain Java, for the server, commands and tests alike.
 */
package io.refcache.cluster.node;
