/** Starts and stops a node inside Quarkus. May touch every package; none may touch this one. */
package io.refcache.server;
