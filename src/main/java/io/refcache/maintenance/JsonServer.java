package io.refcache.maintenance;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.projectnessie.model.ser.Views;

/** Fetches JSON from another server. It follows no redirect, so a token goes nowhere else. */
public final class JsonServer {
  private static final ObjectMapper JSON =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).build();

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();
  private final String base;
  private final Supplier<Optional<String>> token;
  private final Duration timeout;

  /** {@code token} is asked for each request, since a bearer token may not outlast the work. */
  public JsonServer(String base, Supplier<Optional<String>> token, Duration timeout) {
    this.base = base;
    this.token = token;
    this.timeout = timeout;
  }

  String base() {
    return base;
  }

  public <T> T get(String path, Class<T> type) {
    URI uri = URI.create(base + path);
    HttpResponse<byte[]> response = send(uri);
    if (response.statusCode() != 200) {
      throw new MaintenanceException(
          "%s answered %d%s".formatted(uri, response.statusCode(), explain(response)));
    }
    try {
      return JSON.readValue(response.body(), type);
    } catch (IOException e) {
      throw new MaintenanceException(uri + " did not answer with the expected JSON.", e);
    }
  }

  static String write(Object value) {
    try {
      return JSON.writerWithView(Views.V2.class).writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private HttpResponse<byte[]> send(URI uri) {
    var request = HttpRequest.newBuilder(uri).header("Accept", "application/json");
    token.get().ifPresent(bearer -> request.header("Authorization", "Bearer " + bearer));
    try {
      // A request's own timeout ends with the headers.
      return client
          .sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
          .orTimeout(timeout.toSeconds(), TimeUnit.SECONDS)
          .join();
    } catch (CompletionException e) {
      Throwable cause = e.getCause();
      String reason =
          cause instanceof TimeoutException
              ? "nothing came within " + timeout.toSeconds() + " s"
              : cause instanceof ConnectException ? "cannot connect" : String.valueOf(cause);
      throw new MaintenanceException("No answer from " + uri + ": " + reason + ".", e);
    }
  }

  private static String explain(HttpResponse<byte[]> response) {
    if (response.statusCode() == 401) {
      return ": it needs a valid bearer token.";
    }
    Optional<String> location = response.headers().firstValue("Location");
    if (location.isPresent()) {
      return ": it has moved to " + location.get();
    }
    try {
      return ": " + JSON.readTree(response.body()).path("message").asText("no reason given");
    } catch (IOException notJson) {
      return ".";
    }
  }
}
