/**
 * Checks "never stale, nothing lost" from outside: clients record what real processes answer while
 * faults strike, and a checker looks for an answer that no single copy of the refs could have
 * given. Nothing here calls the product's classes.
 */
package io.refcache.blackbox;
