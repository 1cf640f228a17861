/** The interfaces through which refs, objects and configuration are read and written. */
package io.refcache.store;
