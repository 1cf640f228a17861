/** Who is calling, what they may do, and who hears of what they did. */
package io.refcache.api.access;
