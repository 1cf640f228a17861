/**
 * Verifies keys and tokens, and decides by grants and rules what a caller may do. Knows no route.
 */
package io.refcache.access;
