/**
 * The commands. A {@code Task} works on the database. A {@code ServerTask} calls a server through
 * an {@code ApiClient}, and prints to a {@code Terminal}; it loads as few classes as it can, to
 * answer within a second.
 */
package io.refcache.cli;
