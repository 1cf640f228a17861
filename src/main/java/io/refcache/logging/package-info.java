/** Logging that stays readable while a fault lasts. Touches no other package of this project. */
package io.refcache.logging;
