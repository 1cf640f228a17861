package io.refcache.usage.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.refcache.cluster.redis.RedisException;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.model.usage.UsageSubject;
import io.refcache.usage.Requester;
import io.refcache.usage.redis.CallerBuffer.Batch;
import io.refcache.usage.report.CallerReport;
import io.refcache.usage.report.CallerReport.Top;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The callers of each subject and day in Redis: a sorted set of the busiest, and a HyperLogLog of
 * all.
 *
 * <p>So that a repeated batch counts once, each node leaves a receipt in the set: a member whose
 * score is minus the time of its last batch. Being in the same key, it moves with the counts when a
 * cluster is resharded or fails over.
 */
public final class CallerSets {
  private static final int DAYS = 7;
  private static final Duration LIFE = Duration.ofDays(DAYS + 1);
  private static final Duration RECEIPT_LIFE = Duration.ofMinutes(10);
  private static final int KEPT_PER_DAY = 100;
  private static final int SHOWN = 10;
  private static final String SIGNED_IN = "principal:";
  private static final String ANONYMOUS = "anonymous:";

  /**
   * A newcomer to a full set starts at its lowest score, or it might never get in (Space-Saving).
   */
  private static final String INCREMENT =
      """
      local life, kept, receipt, batch, expired = unpack(ARGV, 1, 5)
      if tonumber(redis.call('ZSCORE', KEYS[1], receipt) or 0) <= -batch then
        return 0
      end
      redis.call('ZADD', KEYS[1], '-' .. batch, receipt)
      redis.call('ZREMRANGEBYSCORE', KEYS[1], '-' .. expired, '(0')
      local last = redis.call('ZREVRANGE', KEYS[1], kept - 1, kept - 1, 'WITHSCORES')[2]
      local lowest = math.max(0, tonumber(last or 0))
      for i = 6, #ARGV, 2 do
        redis.call('ZADD', KEYS[1], 'NX', lowest, ARGV[i])
        redis.call('ZINCRBY', KEYS[1], ARGV[i + 1], ARGV[i])
      end
      local receipts = redis.call('ZCOUNT', KEYS[1], '-inf', '(0')
      redis.call('ZREMRANGEBYRANK', KEYS[1], receipts, -1 - kept)
      return redis.call('EXPIRE', KEYS[1], life)
      """;

  private static final String NOTICE =
      """
      for i = 2, #ARGV do
        redis.call('PFADD', KEYS[1], ARGV[i])
      end
      return redis.call('EXPIRE', KEYS[1], ARGV[1])
      """;

  /** A script's reply has the same shape in both versions of the protocol. */
  private static final String SCORES =
      "return redis.call('ZRANGEBYSCORE', KEYS[1], 0, '+inf', 'WITHSCORES')";

  private final RedisLink redis;
  private final HashFunction mac;
  private final String receipt = "node:" + Long.toHexString(ThreadLocalRandom.current().nextLong());

  /** {@code secret} is the same on all nodes, and keeps addresses from being guessed. */
  public CallerSets(RedisLink redis, String secret) {
    this.redis = redis;
    this.mac = Hashing.hmacSha256(("callers " + secret).getBytes(UTF_8));
  }

  /**
   * Blocks, and returns the batches that may not have arrived. Each is safe to repeat until this
   * node sends a later one for its subject.
   */
  public List<Batch> write(List<Batch> batches, BooleanSupplier outOfTime) {
    Map<Requester, String> members = new HashMap<>();
    var pipeline = new CommandPipeline(redis);
    List<CompletableFuture<Boolean>> outcomes = new ArrayList<>();
    while (outcomes.size() < batches.size() && !redis.isDown() && !outOfTime.getAsBoolean()) {
      outcomes.add(send(batches.get(outcomes.size()), members, pipeline));
    }
    pipeline.await();
    return IntStream.range(0, batches.size())
        .filter(index -> index >= outcomes.size() || !outcomes.get(index).join())
        .mapToObj(batches::get)
        .toList();
  }

  private CompletableFuture<Boolean> send(
      Batch batch, Map<Requester, String> members, CommandPipeline pipeline) {
    LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(batch.millis()), ZoneOffset.UTC);
    Request increment = RedisText.script(INCREMENT, key("top", day, batch.subject()));
    Request notice = RedisText.script(NOTICE, key("distinct", day, batch.subject()));
    increment.arg(LIFE.toSeconds()).arg(KEPT_PER_DAY).arg(receipt);
    increment.arg(batch.stamp()).arg(batch.millis() - RECEIPT_LIFE.toMillis());
    notice.arg(LIFE.toSeconds());
    for (var caller : batch.requests().entrySet()) {
      String member = members.computeIfAbsent(caller.getKey(), this::member);
      increment.arg(member).arg(caller.getValue().longValue());
      notice.arg(member);
    }
    return pipeline
        .sendRegardless(increment)
        .thenCombine(pipeline.sendRegardless(notice), Boolean::logicalAnd);
  }

  /** Null if Redis does not answer. */
  public @Nullable CallerReport report(UsageSubject subject) {
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    List<Request> requests = new ArrayList<>();
    for (int ago = 0; ago < DAYS; ago++) {
      LocalDate day = today.minusDays(ago);
      requests.add(RedisText.script(SCORES, key("top", day, subject)));
      requests.add(Request.cmd(Command.PFCOUNT).arg(key("distinct", day, subject)));
    }
    List<@Nullable Response> replies;
    try {
      replies = redis.call(requests);
    } catch (RedisException e) {
      return null;
    }
    Map<String, Long> sums = new HashMap<>();
    List<CallerReport.Day> days = new ArrayList<>();
    for (int ago = 0; ago < DAYS; ago++) {
      Response scores = replies.get(2 * ago);
      for (int i = 0; scores != null && i + 1 < scores.size(); i += 2) {
        sums.merge(scores.get(i).toString(), scores.get(i + 1).toDouble().longValue(), Long::sum);
      }
      Response distinct = replies.get(2 * ago + 1);
      days.add(
          new CallerReport.Day(today.minusDays(ago), distinct == null ? 0 : distinct.toLong()));
    }
    return new CallerReport(top(sums), days);
  }

  private static List<Top> top(Map<String, Long> sums) {
    return sums.entrySet().stream()
        .map(sum -> caller(sum.getKey(), sum.getValue()))
        .sorted(comparingLong(Top::requests).reversed().thenComparing(Top::name))
        .limit(SHOWN)
        .toList();
  }

  private static Top caller(String member, long requests) {
    return new Top(
        member.substring(member.indexOf(':') + 1), member.startsWith(SIGNED_IN), requests);
  }

  private String member(Requester requester) {
    if (!requester.principal().isEmpty()) {
      return SIGNED_IN + requester.principal();
    }
    var digest = mac.hashString(requester.address() + " " + requester.userAgent(), UTF_8);
    return ANONYMOUS + digest.toString().substring(0, 16);
  }

  private String key(String board, LocalDate day, UsageSubject subject) {
    return RedisText.key(redis, board + ":" + day + ":" + RedisText.of(subject));
  }
}
