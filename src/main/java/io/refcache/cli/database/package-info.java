/** Commands that work on the database, with the server's settings. */
package io.refcache.cli.database;
