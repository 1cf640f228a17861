/** Imports from a live Nessie, over its API v2. */
package io.refcache.tools.nessie;
