/**
 * The tree from content key to content. May touch {@code model} only; it reads through the {@link
 * io.refcache.index.ObjectSource} that it is given.
 */
package io.refcache.index;
