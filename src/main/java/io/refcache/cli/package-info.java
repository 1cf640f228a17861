/** The subcommands of the jar: arguments in, text or JSON out. They open no port. */
package io.refcache.cli;
