/**
 * Logging that stays readable while a fault lasts, and the steps of traces. Touches no other
 * package of this project.
 */
package io.refcache.logging;
