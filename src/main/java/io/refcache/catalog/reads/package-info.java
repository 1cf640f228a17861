/** Turns revisions into commits, and reads their keys, contents and history. */
package io.refcache.catalog.reads;
