/**
 * Timers, the one memory budget for requests, and the guard that keeps blocking work off event
 * loops.
 */
package io.refcache.support;
