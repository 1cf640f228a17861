/** Starts the servers for the suites under src/it. It may use only the test harness. */
package io.refcache.conformance;
