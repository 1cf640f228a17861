package io.refcache.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.cli.CommandFailure.Reason;
import io.refcache.cli.output.Json;
import io.refcache.tools.Failures;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One request, through the JDK's older client, which loads in a fraction of the newer one's time.
 * It follows no redirect, so a token goes nowhere else.
 */
public record HttpCall(
    String method, String url, Map<String, String> headers, @Nullable String body) {
  private static final int CONNECT_MILLIS = 10_000;

  /** Longer than a write may wait in the server, and than a stream stays silent. */
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  /** An answer of any status. */
  @SuppressWarnings("ArrayRecordComponent") // Read once, and never compared.
  public record Reply(int status, int retrySeconds, @Nullable String location, byte[] body) {
    /** The status, and the cause if the answer gives one. */
    public String explain() {
      return status + (reason() == null ? "." : ": " + reason());
    }

    private @Nullable String reason() {
      JsonObject error = Json.parse(new String(body, UTF_8));
      // An issuer's errors have other fields than the server's.
      return Stream.of("message", "error_description", "error")
          .map(field -> error == null ? null : error.getValue(field))
          .filter(Objects::nonNull)
          .map(Object::toString)
          .findFirst()
          .orElse(
              location != null
                  ? "it has moved to " + location
                  : status == 401 ? "it needs a valid bearer token." : null);
    }
  }

  public static HttpCall get(String url, Optional<String> token) {
    return new HttpCall(
        "GET",
        url,
        token.map(bearer -> Map.of("Authorization", "Bearer " + bearer)).orElse(Map.of()),
        null);
  }

  /** Pairs of a name and a value. One whose value is null is left out. */
  public static String form(@Nullable Object... pairs) {
    var form = new StringJoiner("&");
    for (int i = 0; i < pairs.length; i += 2) {
      Object value = pairs[i + 1];
      if (value != null) {
        form.add(pairs[i] + "=" + escape(value.toString()));
      }
    }
    return form.toString();
  }

  public static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  public JsonObject json() {
    try {
      Reply reply = send(TIMEOUT, Integer.MAX_VALUE);
      JsonObject answer = Json.parse(new String(requireSuccess(reply).body(), UTF_8));
      if (answer == null) {
        throw new CommandFailure(
            Reason.OTHER, url + " did not answer with JSON. Is that the right address?");
      }
      return answer;
    } catch (IOException e) {
      throw noAnswer(e);
    }
  }

  /** The body of an answer with status 200, which may go on for ever. */
  public InputStream open() throws IOException {
    HttpURLConnection connection = connect(TIMEOUT);
    if (connection.getResponseCode() != 200) {
      requireSuccess(read(connection, TIMEOUT, Integer.MAX_VALUE));
    }
    return connection.getInputStream();
  }

  /** Stops reading once it has more than {@code mostBytes}. */
  public Reply send(Duration timeout, int mostBytes) throws IOException {
    return read(connect(timeout), timeout, mostBytes);
  }

  private static Reply read(HttpURLConnection connection, Duration timeout, int mostBytes)
      throws IOException {
    int status = connection.getResponseCode();
    long deadline = System.nanoTime() + timeout.toNanos();
    var body = new ByteArrayOutputStream();
    try (InputStream in =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      var piece = new byte[16 * 1024];
      for (int count; in != null && body.size() <= mostBytes && (count = in.read(piece)) >= 0; ) {
        if (System.nanoTime() - deadline > 0) {
          throw new IOException("it did not end within " + timeout.toSeconds() + " s");
        }
        body.write(piece, 0, count);
      }
    }
    if (body.size() <= mostBytes
        && body.size() < connection.getContentLengthLong()
        && status == 200) {
      throw new IOException("it was cut off");
    }
    return new Reply(
        status,
        connection.getHeaderFieldInt("Retry-After", 0),
        connection.getHeaderField("Location"),
        body.toByteArray());
  }

  private Reply requireSuccess(Reply reply) {
    if (reply.status() != 200) {
      String reason = reply.location() == null ? reply.reason() : null;
      throw new CommandFailure(
          Reason.of(reply.status()),
          reason != null ? reason : url + " answered " + reply.explain());
    }
    return reply;
  }

  private HttpURLConnection connect(Duration timeout) throws IOException {
    var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    connection.setRequestMethod(method);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout((int) timeout.toMillis());
    connection.setRequestProperty("Accept", "application/json");
    headers.forEach(connection::setRequestProperty);
    if (body != null) {
      connection.setDoOutput(true);
      try (OutputStream out = connection.getOutputStream()) {
        out.write(body.getBytes(UTF_8));
      }
    }
    return connection;
  }

  public CommandFailure noAnswer(IOException cause) {
    String reason =
        cause instanceof UnknownHostException
            ? "the host is unknown"
            : cause instanceof ConnectException
                ? "cannot connect"
                : Failures.explain(cause).replaceFirst("\\.$", "");
    return new CommandFailure(
        Reason.UNAVAILABLE,
        "No answer from %s: %s.%s"
            .formatted(
                URI.create(url).getAuthority(),
                reason,
                headers.containsKey("Idempotency-Key") && !(cause instanceof ConnectException)
                    ? " The change may have been made."
                    : ""));
  }
}
