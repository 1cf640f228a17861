/**
 * What Iceberg's JSON goes through before the library sees it, in a request or in a file. {@code
 * JsonTrees} and {@code ParsedSize} charge the memory. The {@code MetadataShapes} name the field
 * that is wrong, and mend what the specification allows but the library refuses.
 */
package io.refcache.iceberg.json;
