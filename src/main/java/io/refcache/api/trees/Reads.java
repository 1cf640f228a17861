package io.refcache.api.trees;

import io.refcache.api.access.Permission;
import io.refcache.api.access.UsageRecorder;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ChargedBuffer;
import io.refcache.api.http.Chunks;
import io.refcache.api.http.Errors;
import io.refcache.api.http.Lane;
import io.refcache.api.http.Lanes;
import io.refcache.api.http.Streams;
import io.refcache.cache.RefCache;
import io.refcache.cache.results.ResultCache;
import io.refcache.cache.results.ResultKey;
import io.refcache.repository.RepositoryException;
import io.refcache.settings.Settings;
import io.refcache.store.RefStore;
import io.refcache.support.MemoryAccount;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** Answers reads: from the caches on the event loop if it can, and otherwise on a worker. */
@Singleton
final class Reads {

  /** A body that grows past this is streamed. */
  private static final long LARGEST_KEPT_BYTES =
      Math.min(8L << 20, Math.max(256L << 10, Runtime.getRuntime().maxMemory() / 512));

  private final RefCache refCache;
  private final RefWaiters waiters;
  private final BusyRefs busyRefs;
  private final ResultCache<Answer> results;
  private final ReferenceReads references;
  private final CommitReads commits;
  private final UsageRecorder usage;
  private final Lanes lanes;

  Reads(
      RefCache refCache,
      RefStore refs,
      ResultCache<Answer> results,
      ReferenceReads references,
      CommitReads commits,
      UsageRecorder usage,
      Lanes lanes,
      Settings settings) {
    this.refCache = refCache;
    this.busyRefs = new BusyRefs(refCache);
    this.results = results;
    this.references = references;
    this.commits = commits;
    this.usage = usage;
    this.lanes = lanes;

    this.waiters =
        new RefWaiters(
            refs,
            refCache,
            lanes.lookups(),
            settings.limits().maxQueuedRequests(),
            this::answerAfterWaiting);
  }

  /** Call on the event loop. */
  void answer(Read read) {
    Answer hit = hitOrQueue(read);
    if (hit != null) {
      read.exchange.sendNow(hit);
    }
  }

  private void answerAfterWaiting(Read read) {
    Answer hit = hitOrQueue(read);
    if (hit != null) {
      read.exchange.send(hit);
    }
  }

  /** The cached answer, or null once the read is queued for what it lacks. Never blocks. */
  private @Nullable Answer hitOrQueue(Read read) {
    for (Read.Side side : read.sides) {
      String name = side.pendingName();
      if (name != null) {
        side.lookup = refCache.peek(name);
        if (side.lookup == null) {
          waiters.add(name, read);
          return null;
        }
      }
    }
    ResultKey key = read.key(refCache);
    Answer hit = key == null ? null : results.peek(key);
    if (hit == null && key != null && read.isSmall()) {
      // Each commit makes all tables of its branch new results, and nearly all need no query.
      hit =
          results.getFromMemory(
              key, !busyRefs.contains(read.first().name()), () -> compute(read, key));
    }
    if (hit == null) {
      Lane lane = read.needsOnlyRefs() ? lanes.lookups() : lanes.reads();
      lane.submit(read.exchange, () -> answerSlowly(read));
    } else {
      recordIfFound(read, hit);
    }
    return hit;
  }

  private void answerSlowly(Read read) {
    ResultKey key = read.key(refCache);
    Answer answer = key == null ? compute(read, null) : results.get(key, () -> compute(read, key));
    if (answer != null) {
      recordIfFound(read, answer);
      read.exchange.send(answer);
    }
  }

  /** Returns null if the body is too large to keep, in which case it is on its way already. */
  private @Nullable Answer compute(Read read, @Nullable ResultKey key) {
    // Before all else, so that no other refusal tells whether a hidden ref exists.
    if (!read.sides.isEmpty()) {
      read.caller().require(Permission.VIEW_REFERENCE, read.first().name());
    }
    String missing = read.missingName();
    if (missing != null) {
      read.caller().require(Permission.VIEW_REFERENCE, missing);
      byte[] error = Errors.translate(RepositoryException.refNotFound(missing)).body(null);
      return new Answer(404, error, null, List.of());
    }
    List<ContentKey> tables = new ArrayList<>();
    Chunks chunks = chunksOf(read, tables);
    var out = new ChargedBuffer(MemoryAccount.current());
    if (chunks.fill(out, LARGEST_KEPT_BYTES)) {
      // The headers go out before the body is known.
      new Streams(read.exchange, lanes.reads(), out, chunks, () -> record(read, tables))
          .send(key == null ? null : key.portableName());
      return null;
    }
    return Answer.ofRead(out, tables);
  }

  private Chunks chunksOf(Read read, List<ContentKey> tables) {
    return switch (read.path.route()) {
      case REFERENCES -> references.list(read);
      case REFERENCE -> references.one(read);
      case RECENT_CHANGES -> references.recentChanges(read);
      case CONTENT -> commits.content(read, tables);
      case CONTENTS -> commits.contents(read, tables);
      case ENTRIES -> commits.entries(read);
      case HISTORY -> commits.history(read);
      case DIFF -> commits.diff(read);
      default -> throw new IllegalArgumentException("Not a read: " + read.path.route());
    };
  }

  private void recordIfFound(Read read, Answer answer) {
    if (answer.status() == 200) {
      record(read, answer.tables());
    }
  }

  private void record(Read read, List<ContentKey> tables) {
    if (read.sides.isEmpty()) {
      return;
    }
    String name = read.first().revision.name();
    HttpServerRequest request = read.exchange.request();
    if (name != null || !tables.isEmpty()) {
      usage.record(UsageRecorder.Use.READ, name, tables, read.caller(), request);
    }
    String other = read.path.route() == Route.DIFF ? read.second().revision.name() : null;
    if (other != null && !other.equals(name)) {
      usage.record(UsageRecorder.Use.READ, other, List.of(), read.caller(), request);
    }
  }
}
