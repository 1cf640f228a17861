package io.refcache.cli.database;

import com.google.common.util.concurrent.Uninterruptibles;
import io.refcache.cli.HttpCall;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.nessie.NessieSource;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The source of an import. A request is repeated while it fails in a way that may pass. */
public final class NessieServer implements NessieSource.Server {
  /** What a proxy or a server says while it is busy or restarts. */
  private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);

  private static final Duration TIMEOUT = Duration.ofMinutes(5);
  private static final long FIRST_PAUSE_MILLIS = 500;
  private static final long LONGEST_PAUSE_MILLIS = 30_000;

  /** About two minutes of pauses, which outlasts a restart of the source. */
  private static final int ATTEMPTS = 10;

  private final String url;
  private final Supplier<Optional<String>> token;
  private boolean reached;

  /** {@code token} is asked for each request, since a bearer token may not outlast the work. */
  public NessieServer(String url, Supplier<Optional<String>> token) {
    this.url = url;
    this.token = token;
  }

  @Override
  public String url() {
    return url;
  }

  @Override
  public byte[] get(String path, int mostBytes) {
    HttpCall.Reply reply = send(path, mostBytes);
    if (reply.status() != 200) {
      throw new MaintenanceException(url + path + " answered " + reply.explain());
    }
    return reply.body();
  }

  @Override
  public boolean lacks(String path) {
    return send(path, Integer.MAX_VALUE).status() == 404;
  }

  private HttpCall.Reply send(String path, int mostBytes) {
    for (int attempt = 1; ; attempt++) {
      long pause = FIRST_PAUSE_MILLIS << (attempt - 1);
      HttpCall call = HttpCall.get(url + path, token.get());
      try {
        HttpCall.Reply reply = call.send(TIMEOUT, mostBytes);
        reached = true;
        if (attempt == ATTEMPTS || !PASSING.contains(reply.status())) {
          return reply;
        }
        pause = Math.max(pause, 1000L * reply.retrySeconds());
      } catch (IOException e) {
        // An address that has never answered is more likely wrong than busy.
        if (attempt == ATTEMPTS || !reached) {
          throw new MaintenanceException(String.valueOf(call.noAnswer(e).getMessage()), e);
        }
      }
      Uninterruptibles.sleepUninterruptibly(
          Duration.ofMillis(Math.min(pause, LONGEST_PAUSE_MILLIS)));
    }
  }
}
