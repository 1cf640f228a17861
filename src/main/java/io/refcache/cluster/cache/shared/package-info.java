/**
 * The tier in Redis that nodes share, between their own caches and the database. It holds only what
 * can never change under its key.
 */
package io.refcache.cluster.cache.shared;
