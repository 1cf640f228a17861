/**
 * The I/O shell of {@code coherence}: discovery, the sending and receiving of holds, and the
 * threads and connections that leases have to themselves.
 */
package io.refcache.cluster.peers;
