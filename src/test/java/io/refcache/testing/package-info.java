/** What tests share: real PostgreSQL servers, real nodes, a faulty link and a small client. */
package io.refcache.testing;
