/** Built-in keys and grants: what is stored, and what it allows. */
package io.refcache.access.policy;
