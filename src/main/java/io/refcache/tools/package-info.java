/**
 * Work on a whole repository: import, export, verification, cleanup and restoring refs. It runs in
 * a node of its own, beside those that serve, and changes refs only through the protocol.
 */
package io.refcache.tools;
