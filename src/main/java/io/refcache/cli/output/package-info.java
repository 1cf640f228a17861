/** How results read, for people and for programs. */
package io.refcache.cli.output;
