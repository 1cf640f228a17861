/** Commands that call a server. They load as few classes as they can, to answer within a second. */
package io.refcache.cli.remote;
