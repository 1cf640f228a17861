/** Writes a repository to an export file, and reads one back. */
package io.refcache.tools.export;
