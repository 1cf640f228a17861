/** Verifies bearer tokens, and decides by the access rules what a caller may do. Knows no route. */
package io.refcache.access;
