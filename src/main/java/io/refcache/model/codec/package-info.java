/** The stored form of objects. It is part of the released format. */
package io.refcache.model.codec;
