/** Which table owns which directory, and which part of it a branch writes to. */
package io.refcache.iceberg.directories;
