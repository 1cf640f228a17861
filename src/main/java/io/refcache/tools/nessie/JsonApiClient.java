package io.refcache.tools.nessie;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.refcache.tools.Failures;
import io.refcache.tools.MaintenanceException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.projectnessie.model.ser.Views;

/** Fetches JSON from another server. It follows no redirect, so a token goes nowhere else. */
public final class JsonApiClient {
  private static final ObjectMapper JSON =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).build();

  /** What a proxy or a server says while it is busy or restarts. */
  private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);

  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  /** A document, and the size of its JSON. */
  record Answer<T>(T value, int bytes) {}

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();
  private final String base;
  private final Supplier<Optional<String>> token;
  private final Duration timeout;
  private final int attempts;
  private boolean reached;

  /**
   * @param token is asked for each request, since a bearer token may not outlast the work
   * @param attempts at each request, while it fails in a way that may pass
   */
  public JsonApiClient(
      String base, Supplier<Optional<String>> token, Duration timeout, int attempts) {
    this.attempts = attempts;
    this.base = base;
    this.token = token;
    this.timeout = timeout;
  }

  String base() {
    return base;
  }

  public <T> T get(String path, Class<T> type) {
    return get(path, type, Integer.MAX_VALUE).orElseThrow().value();
  }

  /** Gives nothing if the document is longer than {@code mostBytes}. */
  <T> Optional<Answer<T>> get(String path, Class<T> type, int mostBytes) {
    URI uri = URI.create(base + path);
    HttpResponse<byte[]> response = sendPatiently(uri, mostBytes);
    if (response.statusCode() != 200) {
      throw new MaintenanceException(
          "%s answered %d%s".formatted(uri, response.statusCode(), explain(response)));
    }
    try {
      byte[] body = response.body();
      return body.length > mostBytes
          ? Optional.empty()
          : Optional.of(new Answer<>(read(body, type), body.length));
    } catch (IOException e) {
      throw new MaintenanceException(uri + " did not answer with the expected JSON.", e);
    }
  }

  static <T> T read(byte[] json, Class<T> type) throws IOException {
    T value = JSON.readValue(json, type);
    if (value == null) {
      throw new IOException("The document is null.");
    }
    return value;
  }

  static byte[] write(Object value) {
    try {
      return JSON.writerWithView(Views.V2.class).writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private HttpResponse<byte[]> sendPatiently(URI uri, int mostBytes) {
    for (int attempt = 1; attempt < attempts; attempt++) {
      long pause = FIRST_PAUSE.toMillis() << (attempt - 1);
      try {
        HttpResponse<byte[]> response = send(uri, mostBytes);
        reached = true;
        if (!PASSING.contains(response.statusCode())) {
          return response;
        }
        String seconds = response.headers().firstValue("Retry-After").orElse("");
        pause = Math.max(pause, seconds.matches("[0-9]{1,6}") ? 1000 * Long.parseLong(seconds) : 0);
      } catch (MaintenanceException e) {
        // An address that has never answered is more likely wrong than busy.
        if (!reached) {
          throw e;
        }
      }
      LockSupport.parkNanos(
          TimeUnit.MILLISECONDS.toNanos(Math.min(pause, LONGEST_PAUSE.toMillis())));
    }
    return send(uri, mostBytes);
  }

  private HttpResponse<byte[]> send(URI uri, int mostBytes) {
    var request = HttpRequest.newBuilder(uri).header("Accept", "application/json");
    token.get().ifPresent(bearer -> request.header("Authorization", "Bearer " + bearer));
    try {
      // A request's own timeout ends with the headers.
      return client
          .sendAsync(request.build(), head -> body(mostBytes))
          .orTimeout(timeout.toSeconds(), TimeUnit.SECONDS)
          .join();
    } catch (CompletionException e) {
      Throwable cause = e.getCause();
      String reason =
          cause instanceof TimeoutException
              ? "nothing came within " + timeout.toSeconds() + " s"
              : Failures.explain(e).replaceFirst("\\.$", "");
      throw new MaintenanceException("No answer from " + uri + ": " + reason + ".", e);
    }
  }

  /** Keeps nothing more once it has more than {@code mostBytes}. */
  private static BodySubscriber<byte[]> body(int mostBytes) {
    var kept = new ByteArrayOutputStream();
    return BodySubscribers.mapping(
        BodySubscribers.ofByteArrayConsumer(
            piece -> piece.filter(any -> kept.size() <= mostBytes).ifPresent(kept::writeBytes)),
        end -> kept.toByteArray());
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
