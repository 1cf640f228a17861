/** Refs and their log, shared values, and the members that cache them. */
package io.refcache.store.postgres.refs;
