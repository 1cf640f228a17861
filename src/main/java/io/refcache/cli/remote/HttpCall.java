package io.refcache.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.cli.CommandFailure;
import io.refcache.cli.CommandFailure.Reason;
import io.refcache.cli.output.Json;
import io.refcache.tools.Failures;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One request, through the JDK's older client, which loads in a fraction of the newer one's time.
 * It follows no redirect, so a token goes nowhere else.
 */
record HttpCall(String method, String url, Map<String, String> headers, @Nullable String body) {
  private static final int CONNECT_MILLIS = 10_000;

  /** Longer than a write may wait in the server, and than a stream stays silent. */
  private static final int READ_MILLIS = 60_000;

  /** Pairs of a name and a value. One whose value is null is left out. */
  static String form(@Nullable Object... pairs) {
    var form = new StringJoiner("&");
    for (int i = 0; i < pairs.length; i += 2) {
      Object value = pairs[i + 1];
      if (value != null) {
        form.add(pairs[i] + "=" + escape(value.toString()));
      }
    }
    return form.toString();
  }

  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  JsonObject json() {
    try (InputStream in = open()) {
      JsonObject answer = Json.parse(new String(in.readAllBytes(), UTF_8));
      if (answer == null) {
        throw new CommandFailure(
            Reason.OTHER, url + " did not answer with JSON. Is that the right address?");
      }
      return answer;
    } catch (IOException e) {
      throw noAnswer(e);
    }
  }

  /** The body of an answer with status 200. */
  InputStream open() throws IOException {
    var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    connection.setRequestMethod(method);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout(READ_MILLIS);
    connection.setRequestProperty("Accept", "application/json");
    headers.forEach(connection::setRequestProperty);
    if (body != null) {
      connection.setDoOutput(true);
      try (OutputStream out = connection.getOutputStream()) {
        out.write(body.getBytes(UTF_8));
      }
    }
    if (connection.getResponseCode() != 200) {
      throw refusal(connection);
    }
    return connection.getInputStream();
  }

  CommandFailure noAnswer(IOException cause) {
    String reason =
        cause instanceof UnknownHostException
            ? "the host is unknown"
            : Failures.explain(cause).replaceFirst("\\.$", "");
    return new CommandFailure(
        Reason.UNAVAILABLE,
        "No answer from %s: %s.%s"
            .formatted(
                URI.create(url).getAuthority(),
                reason,
                headers.containsKey("Idempotency-Key")
                        && !(cause instanceof java.net.ConnectException)
                    ? " The change may have been made."
                    : ""));
  }

  private CommandFailure refusal(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    JsonObject error;
    try (InputStream in = connection.getErrorStream()) {
      error = in == null ? null : Json.parse(new String(in.readAllBytes(), UTF_8));
    }
    // An issuer's errors have other fields than the server's.
    Object message =
        error == null
            ? null
            : error.getValue(
                "message", error.getValue("error_description", error.getValue("error")));
    String moved = connection.getHeaderField("Location");
    return new CommandFailure(
        Reason.of(status),
        message != null
            ? message.toString()
            : url + " answered " + status + (moved == null ? "." : ": it has moved to " + moved));
  }
}
