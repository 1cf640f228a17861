package io.refcache.model;

import java.util.UUID;

/**
 * A table's right to a directory of a warehouse.
 *
 * @param directory in canonical form, with a slash at the end
 * @param name the table's key when it got the directory
 */
public record DirectoryOwner(String directory, UUID contentId, String name) {}
