package io.refcache.warehouse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/**
 * S3 and stores like it. Iceberg's own {@code FileIO} would pass each write through a temporary
 * file.
 */
record S3Storage(S3Client s3) implements Storage {
  @Override
  public InputStream open(Location file) throws IOException {
    try {
      return s3.getObject(get -> get.bucket(file.bucket()).key(file.path()));
    } catch (NoSuchKeyException e) {
      throw new NoSuchFileException(file.text());
    }
  }

  @Override
  public void write(Location file, byte[] bytes) {
    s3.putObject(put -> put.bucket(file.bucket()).key(file.path()), RequestBody.fromBytes(bytes));
  }

  @Override
  public boolean hasFiles(Location directory) {
    return !s3.listObjectsV2(
            list -> list.bucket(directory.bucket()).prefix(directory.path() + "/").maxKeys(1))
        .contents()
        .isEmpty();
  }
}
