/** The management port: health, the status page, and the routes that peers call. */
package io.refcache.server.admin;
