package io.refcache.usage.redis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.refcache.cluster.redis.RedisException;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.model.usage.UsageSubject;
import io.refcache.model.usage.UsageTotal;
import io.refcache.support.Heap;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The latest total of each subject in Redis, for all nodes to answer from during an outage.
 *
 * <p>Totals share a few hashes, so that a thousand cost no more commands than twenty. Fields cannot
 * expire before Redis 7.4, so each day has hashes of its own.
 */
public final class SharedTotals {
  private static final int HASHES = 16;
  private static final int TOTALS_PER_COMMAND = 500;
  private static final int MOST_UNSENT = Heap.share(64 << 10, 20_000);
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration LIFE = Duration.ofDays(2);

  private static final String KEEP_NEWER =
      """
      for i = 2, #ARGV, 2 do
        local old = tonumber(string.match(redis.call('HGET', KEYS[1], ARGV[i]) or '', '^%d+')) or 0
        if old < tonumber(string.match(ARGV[i + 1], '^%d+')) then
          redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1])
        end
      end
      return redis.call('EXPIRE', KEYS[1], ARGV[1])
      """;

  private static final String TRIAL_WRITE =
      """
      redis.call('HSET', KEYS[1], 'trial', 1)
      return redis.call('EXPIRE', KEYS[1], ARGV[1])
      """;

  private final RedisLink redis;
  private final Map<UsageSubject, UsageTotal> unsent = new ConcurrentHashMap<>();

  public SharedTotals(RedisLink redis) {
    this.redis = redis;
  }

  /** Null if it is not there, or Redis does not answer. */
  public @Nullable UsageTotal find(UsageSubject subject) {
    long today = System.currentTimeMillis() / DAY.toMillis();
    // Tomorrow too, because days go by the database's clock.
    List<Request> requests =
        LongStream.of(today + 1, today, today - 1)
            .mapToObj(
                day -> Request.cmd(Command.HGET).arg(key(day, subject)).arg(RedisText.of(subject)))
            .toList();
    var replies = redis.callEach(requests);
    for (int i = 0; i < replies.size(); i++) {
      var reply = replies.get(i);
      if (reply.isDone() && !reply.isCompletedExceptionally()) {
        Response total = reply.join();
        if (total != null) {
          return RedisText.total(total.toString());
        }
      } else if (i > 0) {
        // Each day's hash has a shard of its own. Tomorrow's is nearly always empty, but an earlier
        // day's total may be outdated.
        return null;
      }
    }
    return null;
  }

  /** A full Redis goes on answering, with totals that no node can renew. */
  public boolean takesWrites(UsageSubject subject) {
    String key = key(System.currentTimeMillis() / DAY.toMillis(), subject);
    try {
      redis.call(RedisText.script(TRIAL_WRITE, key).arg(LIFE.toSeconds()));
      return true;
    } catch (RedisException e) {
      return false;
    }
  }

  /** Blocks. What does not get through is kept for {@link #catchUp}. */
  public void put(Map<UsageSubject, UsageTotal> totals) {
    send(totals).forEach(this::putLater);
  }

  public void putLater(UsageSubject subject, UsageTotal total) {
    if (unsent.size() < MOST_UNSENT || unsent.containsKey(subject)) {
      unsent.merge(subject, total, UsageTotal::orNewer);
    }
  }

  /** False if Redis still lacks some totals. */
  public boolean catchUp() {
    Map<UsageSubject, UsageTotal> taken = new HashMap<>(unsent);
    Map<UsageSubject, UsageTotal> failed = send(taken);
    Maps.filterKeys(taken, subject -> !failed.containsKey(subject)).forEach(unsent::remove);
    return failed.isEmpty();
  }

  /** Returns those that may not have arrived. A shard that fails holds back no other's totals. */
  private Map<UsageSubject, UsageTotal> send(Map<UsageSubject, UsageTotal> totals) {
    if (redis.isDown()) {
      return totals;
    }
    ListMultimap<String, UsageSubject> hashes = ArrayListMultimap.create();
    totals.forEach(
        (subject, total) ->
            hashes.put(key(total.asOfMicros() / 1000 / DAY.toMillis(), subject), subject));
    var pipeline = new CommandPipeline(redis);
    Map<UsageSubject, CompletableFuture<Boolean>> outcomes = new HashMap<>();
    for (String key : hashes.keySet()) {
      for (List<UsageSubject> some : Lists.partition(hashes.get(key), TOTALS_PER_COMMAND)) {
        Request request = RedisText.script(KEEP_NEWER, key).arg(LIFE.toSeconds());
        for (UsageSubject subject : some) {
          request.arg(RedisText.of(subject)).arg(RedisText.of(requireNonNull(totals.get(subject))));
        }
        CompletableFuture<Boolean> outcome = pipeline.sendRegardless(request);
        some.forEach(subject -> outcomes.put(subject, outcome));
      }
    }
    return Map.copyOf(
        Maps.filterKeys(totals, subject -> !requireNonNull(outcomes.get(subject)).join()));
  }

  private String key(long day, UsageSubject subject) {
    int hash = Math.floorMod(subject.name().hashCode(), HASHES);
    return RedisText.key(redis, "totals:" + day + ":" + hash);
  }
}
