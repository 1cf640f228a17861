/** The part of usage that is kept in Redis: callers, and copies for a database outage. */
package io.refcache.usage.redis;
