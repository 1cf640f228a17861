/** Sends spans of requests to an OpenTelemetry collector, when one is set. */
package io.refcache.server.tracing;
