package io.refcache.iceberg.warehouse;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.CountingInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * S3 and stores like it. Iceberg's own {@code FileIO} would pass each write through a temporary
 * file.
 */
record S3Storage(S3Client s3) implements Storage {
  private static final Set<String> BUSY =
      Set.of("SlowDown", "InternalError", "ServiceUnavailable", "OperationAborted");

  @Override
  public InputStream open(Location file) throws IOException {
    try {
      var object = s3.getObject(get -> get.bucket(file.bucket()).key(file.path()));
      return whole(object, requireNonNullElse(object.response().contentLength(), 0L));
    } catch (NoSuchKeyException e) {
      throw new NoSuchFileException(file.text());
    }
  }

  /** The HTTP client takes a connection that breaks for the end of the file. */
  private static InputStream whole(InputStream body, long length) {
    var counted = new CountingInputStream(body);
    return new FilterInputStream(counted) {
      @Override
      public int read() throws IOException {
        return checked(counted.read());
      }

      @Override
      public int read(byte[] into, int offset, int most) throws IOException {
        return checked(counted.read(into, offset, most));
      }

      private int checked(int result) throws IOException {
        if (result < 0 && counted.getCount() < length) {
          throw new EOFException("the connection broke before the end of the file");
        }
        return result;
      }
    };
  }

  @Override
  public void write(Location file, byte[] bytes) {
    s3.putObject(
        put -> put.bucket(file.bucket()).key(file.path()),
        // RequestBody.fromBytes would copy them.
        RequestBody.fromContentProvider(
            ContentStreamProvider.fromByteArrayUnsafe(bytes),
            bytes.length,
            "application/octet-stream"));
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
    // S3 takes 1,000, for which a slow store needs more than one call's time.
    return 250;
  }

  @Override
  public List<String> delete(List<String> files) {
    String bucket = new Location(files.get(0)).bucket();
    List<ObjectIdentifier> keys =
        files.stream()
            .map(file -> ObjectIdentifier.builder().key(new Location(file).path()).build())
            .toList();
    // The request succeeds even if some of its keys fail.
    List<S3Error> errors =
        s3.deleteObjects(
                request -> request.bucket(bucket).delete(all -> all.objects(keys).quiet(true)))
            .errors();
    for (S3Error error : errors) {
      if (!BUSY.contains(String.valueOf(error.code()))) {
        throw S3Exception.builder()
            .statusCode("AccessDenied".equals(error.code()) ? 403 : 400)
            .awsErrorDetails(
                AwsErrorDetails.builder()
                    .errorCode(error.code())
                    .errorMessage(error.key() + ": " + error.message())
                    .build())
            .build();
      }
    }
    return errors.stream().map(error -> "s3://" + bucket + "/" + error.key()).toList();
  }
}
