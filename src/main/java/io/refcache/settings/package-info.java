/** Every setting, read and checked once at the start. Touches no other package of this project. */
package io.refcache.settings;
