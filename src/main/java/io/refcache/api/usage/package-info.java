/** The routes under {@code /api/usage}, and the recorder that feeds them. */
package io.refcache.api.usage;
