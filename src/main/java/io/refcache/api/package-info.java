/**
 * The public REST API and its wiring. May touch {@code repository}, {@code cache}, the {@code
 * store} interfaces, {@code settings}, {@code logging} and {@code model}.
 */
package io.refcache.api;
