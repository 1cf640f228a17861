/** Immutable values. Does no I/O. */
package io.refcache.model;
