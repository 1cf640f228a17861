/** Finds and reads settings files, and says where one would not mean what its author saw. */
package io.refcache.settings.files;
