/** Verifies bearer tokens and evaluates access rules. Knows no route; see {@code api.access}. */
package io.refcache.access;
