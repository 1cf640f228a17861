/** Follows tables' metadata to their files, and checks that those are there. */
package io.refcache.tools.files;
