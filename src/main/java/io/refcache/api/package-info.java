/** The public port. {@code http} and {@code serving} know no protocol; each other folder is one. */
package io.refcache.api;
