/**
 * The files of the catalog browser, which are in {@code src/main/resources/ui}, and the guard
 * against other sites' pages.
 */
package io.refcache.api.ui;
