package io.refcache.iceberg.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Tries, on files of the server's own, what a store must refuse if it is to keep a writer from the
 * files of other branches. A store that lacks a guard does not say so. Each check returns what is
 * wrong.
 */
final class StoreChecks {
  private static final int PRECONDITION_FAILED = 412;

  private final S3Clients aws;
  private final Location folder;
  private final Location file;

  StoreChecks(S3Clients aws, Location folder) {
    this.aws = aws;
    this.folder = folder;
    this.file = new Location(folder + "/file");
  }

  /** The only one to which the session of {@link #ofCredentials} may write. */
  static Location directoryIn(Location folder) {
    return new Location(folder + "/session");
  }

  Optional<String> ofSignatures(boolean byOwnKeys) throws IOException {
    new S3Storage(aws.s3).write(file, new byte[] {'x'});
    if (!refusesWhole() || !refusesParts()) {
      return Optional.of(
          "The store ignores If-None-Match, so a signed upload could replace a file of another branch. Use vended credentials");
    }
    return byOwnKeys ? ofUnsignedHeaders() : Optional.empty();
  }

  Optional<String> ofUnsignedHeaders() throws IOException {
    new S3Storage(aws.s3).write(file, new byte[] {'x'});
    String source = SdkHttpUtils.urlEncodeIgnoreSlashes(file.bucket() + "/" + file.path());
    return succeeds(
            upload(aws.credentials.resolveCredentials(), folder + "/copy", Map.of()).toBuilder()
                .putHeader("x-amz-copy-source", source)
                .build(),
            new byte[0])
        ? Optional.of(
            "The store obeys headers that are not signed, so a signature by the server's own keys would reach the whole bucket. Set client-iam.assume-role")
        : Optional.empty();
  }

  Optional<String> ofCredentials(AwsCredentials session) throws IOException {
    var archive = new ByteArrayOutputStream();
    var outside = new Location(folder + "/unpacked");
    try (var tar = new TarArchiveOutputStream(archive, UTF_8.name())) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      tar.putArchiveEntry(new TarArchiveEntry(outside.path()));
      tar.closeArchiveEntry();
    }
    // An earlier check may have left it, before the store was mended.
    new S3Storage(aws.s3).write(outside, new byte[] {'x'});
    return succeeds(
                upload(
                    session,
                    directoryIn(folder) + "/archive",
                    Map.of(S3Request.UNPACK, List.of("true"))),
                archive.toByteArray())
            && aws.s3
                    .headObject(head -> head.bucket(outside.bucket()).key(outside.path()))
                    .contentLength()
                == 0
        ? Optional.of(
            "The store unpacks an uploaded archive without asking the session's policy, so any credentials that write would reach the whole bucket. Upgrade MinIO to a release from March 2025 or later")
        : Optional.empty();
  }

  private boolean refusesWhole() {
    return isRefused(
        () ->
            aws.s3.putObject(
                put -> put.bucket(file.bucket()).key(file.path()).ifNoneMatch("*"),
                RequestBody.fromString("y")));
  }

  private boolean refusesParts() {
    String bucket = file.bucket();
    String key = file.path();
    String id = aws.s3.createMultipartUpload(start -> start.bucket(bucket).key(key)).uploadId();
    String tag =
        aws.s3
            .uploadPart(
                part -> part.bucket(bucket).key(key).uploadId(id).partNumber(1),
                RequestBody.fromString("y"))
            .eTag();
    CompletedPart only = CompletedPart.builder().partNumber(1).eTag(tag).build();
    var end = CompleteMultipartUploadRequest.builder().bucket(bucket).key(key).uploadId(id);
    end.ifNoneMatch("*").multipartUpload(all -> all.parts(only));
    boolean refused = isRefused(() -> aws.s3.completeMultipartUpload(end.build()));
    if (refused) {
      aws.s3.abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(id));
    }
    return refused;
  }

  private static boolean isRefused(Runnable upload) {
    try {
      upload.run();
      return false;
    } catch (S3Exception e) {
      if (e.statusCode() != PRECONDITION_FAILED) {
        throw e;
      }
      return true;
    }
  }

  private SdkHttpFullRequest upload(
      AwsCredentials keys, String to, Map<String, List<String>> headers) {
    var target = new Location(to);
    var url = aws.s3.utilities().getUrl(get -> get.bucket(target.bucket()).key(target.path()));
    return aws.sign(keys, SdkHttpMethod.PUT, URI.create(url.toString()), headers);
  }

  private boolean succeeds(SdkHttpFullRequest request, byte[] body) throws IOException {
    try (SdkHttpClient http = aws.http.build()) {
      var call =
          http.prepareRequest(
              HttpExecuteRequest.builder()
                  .request(request)
                  .contentStreamProvider(RequestBody.fromBytes(body).contentStreamProvider())
                  .build());
      int status = call.call().httpResponse().statusCode();
      call.abort();
      if (!Set.of(200, 400, 403, 501).contains(status)) {
        throw new IOException("A check of the store got the status " + status);
      }
      return status == 200;
    }
  }
}
