/** Immutable values. Touches no other package of this project, and does no I/O. */
package io.refcache.model;
