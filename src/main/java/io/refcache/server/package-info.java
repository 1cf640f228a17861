/** Starts and stops a node inside Quarkus. */
package io.refcache.server;
