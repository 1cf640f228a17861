/** The routes for keys and grants, and the token endpoint of Iceberg's clients. */
package io.refcache.api.access;
