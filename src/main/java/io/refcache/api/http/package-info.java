/**
 * HTTP without knowledge of routes: bodies, answers, errors, streaming and the bounds on all of
 * them. May touch {@code api.access}, {@code cache.results}, {@code logging} and {@code model}, and
 * the exceptions of {@code repository}.
 */
package io.refcache.api.http;
