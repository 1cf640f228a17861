/** The reads and writes of refs and commits that both versions of Nessie's API have. */
package io.refcache.api.nessie.trees;
