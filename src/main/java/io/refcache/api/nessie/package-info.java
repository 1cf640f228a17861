/** What all versions of Nessie's API share: the error body, the JSON, and the syntax of keys. */
package io.refcache.api.nessie;
