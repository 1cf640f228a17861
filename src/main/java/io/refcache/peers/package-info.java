/**
 * The I/O shell of {@code coherence}: discovery, the sending and receiving of holds, and the
 * threads and connections that leases have to themselves. May touch {@code coherence}, {@code
 * store}, {@code settings} and {@code model}.
 */
package io.refcache.peers;
