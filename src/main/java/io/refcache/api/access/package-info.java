/** Who is calling, what they may do, and who hears of what they did. Touches no other package. */
package io.refcache.api.access;
