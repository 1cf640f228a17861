/** Members of a cluster, their leases, and their status. */
package io.refcache.model.cluster;
