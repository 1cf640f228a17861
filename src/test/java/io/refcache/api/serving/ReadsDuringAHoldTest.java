package io.refcache.api.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.access.Caller;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Endpoint;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.WorkerPools;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.catalog.InMemoryObjectStore;
import io.refcache.catalog.InMemoryRefStore;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.cache.RefCache;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.cluster.node.TestNode;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.model.UnavailableException;
import io.refcache.settings.Limits;
import io.refcache.support.MemoryBudget;
import io.vertx.core.Vertx;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.projectnessie.model.ContentKey;

/** While a ref is held the cache does not know it. The test decides when each query answers. */
@Timeout(120)
class ReadsDuringAHoldTest {
  private static final ResultKind TIP =
      new ResultKind("TIP", 1, ResultKind.Source.REFS, ResultKind.Cost.NO_OBJECT);
  private static final int MAX_WAITING = 3;

  private final Vertx vertx = Vertx.vertx();
  private final InMemoryObjectStore objects = new InMemoryObjectStore();
  private final InMemoryRefStore refs = new InMemoryRefStore(objects);
  private final InMemoryRefStore writer = refs.anotherNode();
  private final Semaphore arrivals = new Semaphore(0);
  private final CompletableFuture<Void> queryAnswers = new CompletableFuture<>();

  /** One thread for look-ups, so that no second query starts while the first is held up. */
  private final WorkerPools workers = WorkerPools.of(4, 100);

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private volatile CompletableFuture<RefLookup> release;
  private int port;

  @BeforeEach
  void serve() {
    var meters = new SimpleMeterRegistry();
    var reads =
        new ReadService(
            new Repository(refs, objects, "main", Clock.systemUTC(), 100),
            commit -> false,
            new AllHeld(),
            refs,
            new ResultCache<>(1 << 20, meters),
            (use, ref, tables, exchange) -> {},
            workers,
            new Limits(1 << 26, 1024, 10, MAX_WAITING, 4, 1, Duration.ZERO));
    var endpoint = new Endpoint(new NessieProtocol(), "test", meters, new MemoryBudget(1 << 26));
    var read =
        new Read<BodyWriter>(
            TIP,
            List.of(Revision.parse("main", "main")),
            "",
            context ->
                out -> {
                  out.write(context.ref(context.revision(0)).tip().toString().getBytes(UTF_8));
                  return false;
                });
    port =
        vertx
            .createHttpServer()
            .requestHandler(
                request -> {
                  Exchange exchange = endpoint.begin(request, Caller.ANYONE);
                  try {
                    reads.answer(exchange, read);
                  } catch (RuntimeException e) {
                    exchange.fail(e);
                  }
                  arrivals.release();
                })
            .listen(0, "127.0.0.1")
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .actualPort();
  }

  @AfterEach
  void stop() {
    queryAnswers.complete(null);
    workers.close();
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }

  @Test
  void readsThatArriveAfterACommitShareOneQueryButNotOneThatBeganBeforeIt() {
    var early = readWhoseQueryIsHeldUp();
    Ref committed = TestNode.advance(writer, "main");
    var late = List.of(read(), read(), read());

    queryAnswers.complete(null);

    assertThat(early.join().body()).isEqualTo(Hash.EMPTY.toString());
    assertThat(late)
        .extracting(each -> each.join().body())
        .containsOnly(committed.tip().toString());
    assertThat(refs.takeCalls()).containsExactly("find", "find");
  }

  @Test
  void aReleaseWithTheTipAnswersTheWaitingReadsAndAPlainOneSendsThemToTheDatabase() {
    release = new CompletableFuture<>();
    var waiting = List.of(read(), read(), read());
    assertThat(read().join().statusCode()).isEqualTo(429);
    Ref committed = TestNode.advance(writer, "main");

    release.complete(new RefLookup.Found(committed));

    assertThat(waiting)
        .extracting(each -> each.join().body())
        .containsOnly(committed.tip().toString());
    assertThat(refs.takeCalls()).isEmpty();

    release = new CompletableFuture<>();
    var later = read();
    Ref next = TestNode.advance(writer, "main");
    release.complete(null);
    assertThat(later.join().body()).isEqualTo(next.tip().toString());
  }

  @Test
  void aFailedQueryFailsOnlyTheReadsThatWaitedForIt() {
    var early = readWhoseQueryIsHeldUp();
    var late = read();

    queryAnswers.completeExceptionally(new UnavailableException("The database is away.", null));

    assertThat(early.join().statusCode()).isEqualTo(503);
    assertThat(late.join().statusCode()).isEqualTo(200);
  }

  @Test
  void readsPastTheLimitAreRefusedAndTheOthersAnswered() {
    var early = readWhoseQueryIsHeldUp();
    var waiting = Stream.generate(this::read).limit(MAX_WAITING).toList();

    assertThat(read().join().statusCode()).isEqualTo(429);

    queryAnswers.complete(null);
    assertThat(early.join().statusCode()).isEqualTo(200);
    assertThat(waiting).extracting(each -> each.join().statusCode()).containsOnly(200);
    assertThat(read().join().statusCode()).isEqualTo(200);
  }

  /** Returns once the query has seen the ref, and before it says so. */
  private CompletableFuture<HttpResponse<String>> readWhoseQueryIsHeldUp() {
    var queried = new CompletableFuture<Void>();
    refs.afterNext(
        "find",
        () -> {
          queried.complete(null);
          try {
            queryAnswers.join();
          } catch (CompletionException e) {
            throw (UnavailableException) e.getCause();
          }
        });
    var response = read();
    queried.join();
    return response;
  }

  /** Returns once the server has taken the read in. */
  private CompletableFuture<HttpResponse<String>> read() {
    var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port)).build();
    var response = client.sendAsync(request, HttpResponse.BodyHandlers.ofString());
    arrivals.acquireUninterruptibly();
    return response;
  }

  private final class AllHeld implements RefCache {
    @Override
    public RefLookup peek(String name) {
      return null;
    }

    @Override
    public RefLookup peekFor(String name, ContentKey key) {
      return null;
    }

    @Override
    public CompletableFuture<RefLookup> awaitRelease(String name) {
      return release;
    }

    @Override
    public Object refSetToken() {
      return null;
    }

    @Override
    public Optional<Ref> lastKnown(String name) {
      return Optional.empty();
    }

    @Override
    public void onDrop(Consumer<String> listener, Runnable everything) {}

    @Override
    public void onRelease(Consumer<String> listener) {}
  }
}
