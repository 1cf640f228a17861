/** What filters and access rules share: parsing CEL, and saying what is wrong with it. */
package io.refcache.support.cel;
