package io.refcache.warehouse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;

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

  @Override
  public Stream<StoredFile> list(Location directory) {
    return s3
        .listObjectsV2Paginator(
            list -> list.bucket(directory.bucket()).prefix(directory.path() + "/"))
        .contents()
        .stream()
        .map(
            object ->
                new StoredFile(
                    "s3://" + directory.bucket() + "/" + object.key(),
                    object.size(),
                    object.lastModified().toEpochMilli()));
  }

  @Override
  public int deletionsPerCall() {
    return 1000;
  }

  @Override
  public void delete(List<String> files) throws IOException {
    List<ObjectIdentifier> keys =
        files.stream()
            .map(file -> ObjectIdentifier.builder().key(new Location(file).path()).build())
            .toList();
    // The request succeeds even if some of its keys fail.
    List<S3Error> errors =
        s3.deleteObjects(
                request ->
                    request
                        .bucket(new Location(files.get(0)).bucket())
                        .delete(all -> all.objects(keys).quiet(true)))
            .errors();
    if (!errors.isEmpty()) {
      throw new IOException(errors.get(0).key() + ": " + errors.get(0).message());
    }
  }
}
