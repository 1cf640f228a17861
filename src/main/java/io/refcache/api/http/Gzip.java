package io.refcache.api.http;

import static io.refcache.api.http.ApiException.badRequest;

import com.google.protobuf.ByteString;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The one content coding that the API speaks. */
final class Gzip {
  private Gzip() {}

  /**
   * Inflates a request body into {@code out}, and refuses it as soon as it passes {@code limit}.
   */
  static void inflate(byte[] body, int limit, ChargedBuffer out) {
    try (var inflating = new GZIPInputStream(new ByteArrayInputStream(body))) {
      var piece = new byte[8192];
      for (int count; (count = inflating.read(piece)) >= 0; ) {
        if (out.size() + count > limit) {
          throw RequestBody.tooLarge(limit);
        }
        out.write(piece, 0, count);
      }
    } catch (IOException e) {
      throw badRequest("The request body is marked as gzip, but is not: " + e.getMessage());
    }
  }

  static boolean isAcceptedBy(HttpServerRequest request) {
    String accepted = request.getHeader(HttpHeaders.ACCEPT_ENCODING);
    return accepted != null
        && accepted.contains("gzip")
        && !(accepted.contains("q=0") && accepted.matches(".*gzip *; *q=0(\\.0*)? *(,.*)?"));
  }

  static ByteString compress(ByteString body) {
    ByteString.Output out = ByteString.newOutput(4096);
    try (var compressing = fastStream(out)) {
      body.writeTo(compressing);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteString();
  }

  static GZIPOutputStream fastStream(OutputStream out) throws IOException {
    return new GZIPOutputStream(out, 8192, true) {
      {
        def.setLevel(Deflater.BEST_SPEED);
      }
    };
  }
}
