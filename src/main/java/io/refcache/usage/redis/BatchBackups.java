package io.refcache.usage.redis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.refcache.cluster.redis.RedisException;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.model.usage.UsageShare;
import io.refcache.model.usage.UsageSubject;
import io.refcache.store.postgres.usage.UsageStore;
import io.refcache.usage.UsageBuffer;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Copies in Redis of batches that wait for the database: a hash for each writer, and a directory of
 * those. A living node still has its batch in memory, so Redis may lose or revive a copy.
 */
public final class BatchBackups {
  /** Shorter than the receipts live, without which a copy could count twice. */
  private static final Duration LIFE = UsageStore.RECEIPT_LIFE.minusDays(4);

  private static final int FIELDS_PER_COMMAND = 500;

  /** Every so often all of the batch is sent, since a failover or flush loses writes unnoticed. */
  private static final int ROUNDS_PER_FULL_COPY = 5;

  private static final String SET =
      """
      redis.call('HSET', KEYS[1], unpack(ARGV, 2))
      return redis.call('EXPIRE', KEYS[1], ARGV[1])
      """;
  private static final String DELETE_IF_UNCHANGED =
      """
      for i = 1, #ARGV, 2 do
        if redis.call('HGET', KEYS[1], ARGV[i]) == ARGV[i + 1] then
          redis.call('HDEL', KEYS[1], ARGV[i])
        end
      end
      return redis.call('HLEN', KEYS[1])
      """;

  /** A script's reply has the same shape in both versions of the protocol. */
  private static final String ALL = "return redis.call('HGETALL', KEYS[1])";

  private final RedisLink redis;
  private final String directory;

  // Of this node's own copy, which one thread at a time keeps.
  private long rounds;
  private int roundsUntilFullCopy;
  private boolean mayExist;

  public BatchBackups(RedisLink redis) {
    this.redis = redis;
    this.directory = RedisText.key(redis, "waiting");
  }

  /** Brings this node's copy up to date. */
  public void keep(UsageBuffer.Batch batch) {
    if (roundsUntilFullCopy == 0) {
      roundsUntilFullCopy = keepAll(batch) ? ROUNDS_PER_FULL_COPY - 1 : 0;
    } else {
      roundsUntilFullCopy = copy(batch, batch.changed()) ? roundsUntilFullCopy - 1 : 0;
    }
  }

  /** Whether Redis has taken all of the batch. */
  public boolean keepAll(UsageBuffer.Batch batch) {
    return copy(batch, batch.amounts().keySet());
  }

  /**
   * Removes this node's copy, if there may be one. Its entry in the directory is left to others.
   */
  public void discard(UUID writer) {
    roundsUntilFullCopy = 0;
    if (mayExist) {
      mayExist = CommandPipeline.ask(redis, Request.cmd(Command.UNLINK).arg(key(writer))) == null;
    }
  }

  /** What waits on all writers but {@code own}; null if Redis does not answer. */
  public @Nullable List<UsageShare> sharesOf(UsageSubject subject, UUID own) {
    try {
      List<UUID> writers = new ArrayList<>();
      for (String name : pairs(redis.call(RedisText.script(ALL, directory))).keySet()) {
        UUID writer = RedisText.writer(name);
        if (writer != null && !writer.equals(own)) {
          writers.add(writer);
        }
      }
      String field = RedisText.of(subject);
      List<@Nullable Response> replies =
          redis.call(
              writers.stream().map(w -> Request.cmd(Command.HGET).arg(key(w)).arg(field)).toList());
      List<UsageShare> shares = new ArrayList<>();
      for (int i = 0; i < writers.size(); i++) {
        Response reply = replies.get(i);
        UsageShare share = reply == null ? null : RedisText.share(writers.get(i), reply.toString());
        if (share != null) {
          shares.add(share);
        }
      }
      return shares;
    } catch (RedisException e) {
      return null;
    }
  }

  /** Gives the other writers' shares to {@code receiver}, and removes those that it takes. */
  public void handOver(UUID own, BiPredicate<UUID, Map<UsageSubject, UsageShare>> receiver) {
    pairs(CommandPipeline.ask(redis, RedisText.script(ALL, directory)))
        .forEach(
            (name, round) -> {
              UUID writer = RedisText.writer(name);
              if (writer == null || (!writer.equals(own) && empty(writer, receiver))) {
                // A writer that has added more since has changed its entry, or will put it back.
                deleteIfUnchanged(directory, Map.of(name, round));
              }
            });
  }

  /** Whether the writer's copy is empty afterwards. */
  private boolean empty(UUID writer, BiPredicate<UUID, Map<UsageSubject, UsageShare>> receiver) {
    String cursor = "0";
    Response left;
    do {
      Request scan = Request.cmd(Command.HSCAN).arg(key(writer)).arg(cursor);
      Response page = CommandPipeline.ask(redis, scan.arg("COUNT").arg(FIELDS_PER_COMMAND));
      if (page == null) {
        return false;
      }
      Map<String, String> fields = pairs(page.get(1));
      if (!receiver.test(writer, shares(writer, fields))) {
        return false;
      }
      left = deleteIfUnchanged(key(writer), fields);
      cursor = page.get(0).toString();
    } while (!cursor.equals("0"));
    return left != null && left.toLong() == 0;
  }

  private boolean copy(UsageBuffer.Batch batch, Collection<UsageSubject> subjects) {
    mayExist = true;
    var pipeline = new CommandPipeline(redis);
    for (List<UsageSubject> some : Iterables.partition(subjects, FIELDS_PER_COMMAND)) {
      Request request = RedisText.script(SET, key(batch.writer())).arg(LIFE.toSeconds());
      for (UsageSubject subject : some) {
        request.arg(RedisText.of(subject));
        request.arg(RedisText.of(batch.number(), requireNonNull(batch.amounts().get(subject))));
      }
      pipeline.send(request);
    }
    if (pipeline.await()) {
      Request entry = RedisText.script(SET, directory).arg(LIFE.toSeconds());
      pipeline.send(entry.arg(batch.writer().toString()).arg(++rounds));
    }
    return pipeline.await();
  }

  private @Nullable Response deleteIfUnchanged(String key, Map<String, String> fields) {
    Request request = RedisText.script(DELETE_IF_UNCHANGED, key);
    fields.forEach((field, value) -> request.arg(field).arg(value));
    return CommandPipeline.ask(redis, request);
  }

  private static Map<UsageSubject, UsageShare> shares(UUID writer, Map<String, String> fields) {
    Map<UsageSubject, UsageShare> shares = new HashMap<>();
    fields.forEach(
        (field, value) -> {
          UsageSubject subject = RedisText.subject(field);
          UsageShare share = RedisText.share(writer, value);
          if (subject != null && share != null) {
            shares.put(subject, share);
          }
        });
    return shares;
  }

  private static Map<String, String> pairs(@Nullable Response flat) {
    Map<String, String> pairs = new HashMap<>();
    for (int i = 0; flat != null && i + 1 < flat.size(); i += 2) {
      pairs.put(flat.get(i).toString(), flat.get(i + 1).toString());
    }
    return pairs;
  }

  private String key(UUID writer) {
    return directory + ":" + writer;
  }
}
