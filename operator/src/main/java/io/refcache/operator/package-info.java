/** The Kubernetes operator. Start at {@link io.refcache.operator.RefcacheReconciler}. */
package io.refcache.operator;
