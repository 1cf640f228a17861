/** The management port: health, the peers' routes and the flush. Thin. */
package io.refcache.admin;
