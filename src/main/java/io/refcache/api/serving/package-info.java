/**
 * The cached read and the write, for every protocol. A protocol describes a {@link
 * io.refcache.api.serving.Read}; {@link io.refcache.api.serving.ReadService} looks up its refs,
 * authorizes it, and answers from the result cache or computes it.
 */
package io.refcache.api.serving;
