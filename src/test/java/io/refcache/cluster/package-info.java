/** What clients and operators see of the packaged service, run as real processes. */
package io.refcache.cluster;
