package io.refcache.iceberg.directories;

import io.refcache.iceberg.warehouse.Location;
import org.apache.iceberg.exceptions.ForbiddenException;

/** A table asked for a directory that another has, or may have. */
public final class DirectoryTakenException extends ForbiddenException {
  DirectoryTakenException(Location directory, String cause) {
    super("The location %s %s. Choose another, or give none.", directory, cause);
  }
}
