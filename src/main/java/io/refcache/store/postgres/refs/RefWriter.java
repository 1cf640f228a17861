package io.refcache.store.postgres.refs;

import static io.refcache.store.postgres.connection.QueryKind.CHANGE;

import com.google.common.collect.Lists;
import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.Hash;
import io.refcache.model.Receipt;
import io.refcache.model.Ref;
import io.refcache.model.RefUpdate;
import io.refcache.model.UnavailableException;
import io.refcache.model.ValueUpdate;
import io.refcache.model.cluster.WriteClaim;
import io.refcache.model.cluster.WriteOutcome;
import io.refcache.model.codec.RefEventCodec;
import io.refcache.store.postgres.connection.Columns;
import io.refcache.store.postgres.connection.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The statements that change refs and shared values. Only the coherence protocol may call them. */
public record RefWriter(Database database) {
  /**
   * Checks the claim and applies the change, in one round trip.
   *
   * @throws UnavailableException if the change may have landed, or may yet
   */
  public WriteOutcome write(Change change, WriteClaim claim) {
    ValueUpdate value = change.value();
    try {
      WriteOutcome outcome =
          database.asWriter(
              () -> value == null ? writeRefs(change, claim) : writeValue(change, value, claim));
      if (outcome instanceof WriteOutcome.Decided decided
          && decided.result() instanceof ChangeResult.Applied) {
        database.health().hasRoom();
      }
      return outcome;
    } catch (UnavailableException e) {
      if (e.getCause() instanceof Database.NoConnectionException) {
        return new WriteOutcome.NotSent(e);
      }
      throw e;
    }
  }

  private WriteOutcome writeValue(Change change, ValueUpdate value, WriteClaim claim) {
    List<@Nullable Object> arguments =
        Lists.newArrayList(
            claim.writer(),
            claim.fence(),
            acknowledged(claim),
            value.name(),
            value.expected(),
            value.wanted());
    String call = "change_value(?,?,?::uuid[],?,?,?)";
    if (value.document() != null) {
      call = "change_document(?,?,?::uuid[],?,?,?,?,?,?)";
      Collections.addAll(
          arguments, value.document(), claim.holdNumber(), RefEventCodec.encode(change.events()));
    }
    return database
        .queryOnce(
            CHANGE,
            "select ${schema}." + call + ", 0, null, false",
            row -> outcome(change, row),
            arguments.toArray())
        .get(0);
  }

  private static String[] acknowledged(WriteClaim claim) {
    return claim.acknowledged().stream().map(UUID::toString).toArray(String[]::new);
  }

  private WriteOutcome writeRefs(Change change, WriteClaim claim) {
    int count = change.updates().size();
    var names = new String[count];
    var expectedVersions = new Long[count];
    var expectedTips = new byte[count][];
    var types = new String[count];
    var tips = new byte[count][];
    for (int i = 0; i < count; i++) {
      RefUpdate update = change.updates().get(i);
      names[i] = update.name();
      types[i] = update.type().name();
      if (update.expected() != null) {
        expectedVersions[i] = update.expected().version();
        expectedTips[i] = update.expected().tip().toBytes();
      }
      if (update.tip() != null) {
        tips[i] = update.tip().toBytes();
      }
    }
    var objects = Columns.Objects.of(change.objects());
    List<Receipt> receipts = change.receipts();
    return database
        .queryOnce(
            CHANGE,
            "select * from ${schema}.apply_change(?,?,?,?::uuid[],?,?,?,?,?,?,?,?,?,?,?,?,?::bytea)",
            row -> outcome(change, row),
            claim.writer(),
            claim.holdNumber(),
            claim.fence(),
            acknowledged(claim),
            names,
            expectedVersions,
            expectedTips,
            types,
            tips,
            objects.ids,
            objects.contents,
            Columns.hashes(storedAdoptions(change)),
            receipts.stream().map(Receipt::refName).toArray(String[]::new),
            receipts.stream().map(Receipt::key).toArray(String[]::new),
            Columns.hashes(receipts.stream().map(Receipt::fingerprint).toList()),
            receipts.stream().map(Receipt::result).toArray(String[]::new),
            RefEventCodec.encode(change.events()))
        .get(0);
  }

  /**
   * Raises the writer's fence to {@code fence}, then tells whether the change had landed. That of a
   * value without a document leaves no record, and is sent again.
   */
  public Optional<ChangeResult> settle(Change change, WriteClaim claim, long fence) {
    Ref expected = change.value() == null ? change.updates().get(0).expected() : null;
    return database.optional(
        CHANGE,
        "select version from ${schema}.settle_change(?,?,?,?,?) as version where version > 0",
        row -> applied(change, row.getLong(1), false),
        claim.writer(),
        claim.holdNumber(),
        fence,
        change.names().get(0),
        expected == null ? 0 : expected.version());
  }

  /** The empty hash has no object, and a commit of this very change has none yet. */
  private static List<Hash> storedAdoptions(Change change) {
    if (change.adoptedCommits().isEmpty()) {
      return List.of();
    }
    var stored = new HashSet<>(change.adoptedCommits());
    stored.remove(Hash.EMPTY);
    change.objects().forEach(encoded -> stored.remove(encoded.object().id()));
    return List.copyOf(stored);
  }

  private static WriteOutcome outcome(Change change, ResultSet row) throws SQLException {
    String outcome = row.getString(1);
    return switch (outcome) {
      case "APPLIED" ->
          new WriteOutcome.Decided(applied(change, row.getLong(2), row.getBoolean(4)));
      case "OVERTAKEN" -> new WriteOutcome.Decided(new ChangeResult.Overtaken());
      case "COMMIT_MISSING" ->
          new WriteOutcome.Decided(new ChangeResult.CommitMissing(Hash.of(row.getBytes(3))));
      case "COMMIT_EXPIRED" ->
          new WriteOutcome.Decided(new ChangeResult.CommitExpired(Hash.of(row.getBytes(3))));
      default -> WriteOutcome.Refused.valueOf(outcome);
    };
  }

  private static ChangeResult applied(Change change, long version, boolean othersWaiting) {
    List<Ref> refs = new ArrayList<>();
    for (RefUpdate update : change.updates()) {
      if (update.tip() != null) {
        refs.add(new Ref(update.name(), update.type(), update.tip(), version));
      }
    }
    return new ChangeResult.Applied(refs, othersWaiting);
  }
}
