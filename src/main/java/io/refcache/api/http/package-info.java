/** Requests, answers, errors, streaming and worker pools, with their limits. Knows no protocol. */
package io.refcache.api.http;
