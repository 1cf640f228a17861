/**
 * The subcommands of the jar: arguments in, text or JSON out. They run without Quarkus, and so open
 * no port.
 */
package io.refcache.cli;
