/**
 * The routes off the hot path, as Quarkus REST resources. May touch {@code api.http}, {@code
 * api.access}, and what {@code api} may.
 */
package io.refcache.api.rest;
