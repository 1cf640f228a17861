package io.refcache.api.history;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNullElse;

import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiRouter;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.RouteTable.Action;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.nessie.trees.MergeWrite;
import io.refcache.api.nessie.trees.TreeWrites;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadService;
import io.refcache.store.ChangeLog;
import io.vertx.core.http.HttpServerRequest;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** Refcache's own routes about the history: changes, diffs, listings, and undoing. */
@Singleton
record HistoryRoutes(Revisions revisions, ReadService reads, TreeWrites writes, ChangeLog log) {
  /** The body names the ref, so it is read on the event loop. */
  private static final int MAX_BODY_BYTES = 64 * 1024;

  /** {@code key} is for a restore, and only for that. */
  record Undo(
      @Nullable String branch,
      @Nullable String hash,
      @Nullable ContentKey key,
      @Nullable String expectedHash,
      @Nullable String message,
      boolean force,
      boolean dryRun) {}

  record RefRestore(@Nullable String name, boolean force) {}

  void mount(
      @Observes NodeStarted started,
      ApiRouter router,
      NessieProtocol protocol,
      ChangeReads changes,
      Followers followers,
      RefReads refs,
      ChildReads children,
      Provider<TableDiffs> diffs,
      Provider<Reviews> reviews) {
    Action page = read(changes::describe);
    router
        .under("/api", protocol)
        .add(
            "GET /changes",
            "changes",
            (exchange, path) -> {
              if (follows(exchange.request())) {
                exchange.refuseHead();
                followers.submit(exchange);
              } else {
                page.run(exchange, path);
              }
            })
        .add("GET /diff", "table_diff", read(query -> diffs.get().describe(query)))
        .add("GET /review", "review", read(query -> reviews.get().describe(query)))
        .add("GET /children", "children", read(children::describe))
        .add("GET /refs", "refs", read(refs::list))
        .add("GET /resolve", "resolve", read(refs::resolve))
        .add("POST /revert", "revert", write(Undo.class, this::revert))
        .add("POST /restore", "restore", write(Undo.class, this::restore))
        .add("POST /refs/restore", "restore_ref", write(RefRestore.class, this::restoreRef));
  }

  private static boolean follows(HttpServerRequest request) {
    return new Query(request.query()).flag("follow")
        || String.valueOf(request.getHeader("Accept")).contains("text/event-stream");
  }

  private Action read(Function<String, Read<BodyWriter>> read) {
    return (exchange, path) ->
        reads.answer(exchange, read.apply(requireNonNullElse(exchange.request().query(), "")));
  }

  private static <T> Action write(Class<T> type, BiConsumer<Exchange, T> write) {
    return (exchange, path) ->
        RequestBody.collect(
            exchange,
            MAX_BODY_BYTES,
            body -> write.accept(exchange, body.parse(json -> NessieJson.read(json, type))));
  }

  private void revert(Exchange exchange, Undo undo) {
    if (undo.key() != null) {
      throw badRequest("A revert undoes a whole commit. For one key, use /api/restore");
    }
    undo(exchange, undo);
  }

  private void restore(Exchange exchange, Undo undo) {
    if (undo.key() == null) {
      throw badRequest("The field 'key' is required");
    }
    undo(exchange, undo);
  }

  private void undo(Exchange exchange, Undo undo) {
    String hash = required("hash", undo.hash());
    String message = requireNonNullElse(undo.message(), "");
    writes.submit(
        exchange,
        revisions.of(required("branch", undo.branch()), undo.expectedHash()),
        write ->
            json(
                new MergeWrite(write.parsedEarlier(undo))
                    .undo(hash, undo.key(), message, undo.force(), undo.dryRun())));
  }

  private void restoreRef(Exchange exchange, RefRestore restore) {
    writes.submit(
        exchange,
        revisions.of(required("name", restore.name()), null),
        write -> json(write.parsedEarlier(restore).restoreRef(log, restore.force())));
  }

  private static Answer json(Object response) {
    return Answer.of(NessieJson.write(response));
  }

  private static String required(String field, @Nullable String value) {
    if (value == null || value.isBlank()) {
      throw badRequest("The field '" + field + "' is required");
    }
    return value.strip();
  }
}
