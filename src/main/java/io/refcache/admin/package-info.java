/** What operators see: the management port with health, peers' routes and status page; traces. */
package io.refcache.admin;
