package io.refcache.iceberg.warehouse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.stream.Stream;

/** The files of one warehouse, with the server's own rights. Calls may block without limit. */
interface Storage {
  /** A missing file is a {@link NoSuchFileException}, here or at the first read. */
  InputStream open(Location file) throws IOException;

  /** When this returns, the file is durable. Nobody sees a part of it. */
  void write(Location file, byte[] bytes) throws IOException;

  boolean hasFiles(Location directory) throws IOException;

  /** All files below a directory, lazily. Follows no link. */
  Stream<StoredFile> list(Location directory) throws IOException;

  /** The most files that {@link #delete} takes. */
  int deletionsPerCall();

  /**
   * Returns the files that the store was too busy for. It has said that all others are gone, now or
   * from before.
   */
  List<String> delete(List<String> files) throws IOException;
}
