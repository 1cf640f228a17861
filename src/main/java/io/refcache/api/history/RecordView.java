package io.refcache.api.history;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.refcache.api.http.ApiException;
import io.refcache.model.Hash;
import io.refcache.model.RefMove;
import io.refcache.model.UnavailableException;
import io.refcache.store.ChangeLog;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The record of changes as one request, or one round of followers, sees it. It makes cursors and
 * judges them.
 *
 * <p>A database that was restored gives out versions again, but at other times. So a cursor holds a
 * fingerprint of the time of the last change before it, and is valid while the record has the same.
 */
final class RecordView {
  private static final int FINGERPRINT_DIGITS = 12;

  private final ChangeLog log;
  private final ChangeLog.Extent extent;
  private final Map<Long, ChangeLog.Mark> marks = new HashMap<>();

  /** The mark of the extent's end, if no other query has been made since. */
  private ChangeLog.@Nullable Mark latest;

  RecordView(ChangeLog log) {
    this.log = log;
    this.extent = log.extent();
    this.latest = new ChangeLog.Mark(extent.trimmed(), extent.settledAt());
    marks.put(extent.settled(), latest);
  }

  ChangeLog.Extent extent() {
    return extent;
  }

  List<RefMove> read(ChangeLog.Range range) {
    latest = null;
    return log.read(range);
  }

  Cursor before(long version) {
    return seal(Cursor.before(version), mark(version - 1).time());
  }

  Cursor after(RefMove move, int event) {
    boolean midway = event + 1 < move.events().size();
    return seal(new Cursor(move.version(), move.name(), event + 1, midway, ""), move.time());
  }

  /** Throws a 410 if reading on from the cursor could leave out a change. */
  void require(Cursor cursor, boolean backwards) {
    if (!backwards) {
      requireKept(cursor, extent.trimmed());
      if (cursor.version() > extent.settled() + 1) {
        throw notOfThisRecord();
      }
    }
    if (!cursor.fingerprint().isEmpty()) {
      ChangeLog.Mark mark = mark(cursor.upTo());
      if (cursor.upTo() >= mark.trimmed()
          && !cursor.fingerprint().equals(fingerprint(mark.time()))) {
        throw notOfThisRecord();
      }
    }
  }

  /**
   * Call after reading, since a cleanup, a restore or a failover may have come in between.
   *
   * @param start null unless the reading went forwards from a cursor
   */
  void confirm(@Nullable Cursor start) {
    if (latest == null) {
      latest = log.mark(extent.settled());
    }
    if (start != null) {
      requireKept(start, latest.trimmed());
    }
    if (!latest.time().equals(extent.settledAt())) {
      throw new UnavailableException("The record of changes was replaced while it was read.", null);
    }
  }

  private ChangeLog.Mark mark(long version) {
    return marks.computeIfAbsent(
        version,
        unused -> {
          latest = null;
          return log.mark(version);
        });
  }

  /** A node of 0.2.0 would repeat some events after a cursor with a fingerprint. */
  private Cursor seal(Cursor cursor, Instant time) {
    return extent.besideOlderNode() ? cursor : cursor.with(fingerprint(time));
  }

  private static String fingerprint(Instant time) {
    return Hash.digest(time.toString().getBytes(US_ASCII))
        .toString()
        .substring(0, FINGERPRINT_DIGITS);
  }

  private static void requireKept(Cursor cursor, long trimmed) {
    if (cursor.version() <= trimmed) {
      throw ApiException.of(
          410,
          "The cursor is older than the record of changes (refcache.changes.retention), so some changes after it are lost. Start again without it.");
    }
  }

  private static ApiException notOfThisRecord() {
    return ApiException.of(
        410,
        "The cursor follows a change that is not on record: the database was restored or lost its latest changes, or the cursor is of another repository. Start again without it.");
  }
}
