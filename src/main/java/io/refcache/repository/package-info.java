/**
 * Commit, merge, transplant, history and diff, written as if no cache existed. May touch {@code
 * index}, the interfaces of {@code store}, and {@code model}.
 */
package io.refcache.repository;
