/** Every setting, read and checked once at the start. */
package io.refcache.settings;
