/** The tree from content key to content. */
package io.refcache.catalog.index;
