/** The commands, and what they all share. */
package io.refcache.cli;
