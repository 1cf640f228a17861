/** Logging that stays readable while a fault lasts, and the steps of traces. */
package io.refcache.support.telemetry;
