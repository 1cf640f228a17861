package io.refcache.usage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import io.refcache.logging.RateLimitedLog;
import io.refcache.model.UsageSubject;
import io.refcache.redis.RedisException;
import io.refcache.redis.RedisLink;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The callers of each subject and day in Redis: a sorted set of the busiest, and a HyperLogLog of
 * all. An increment cannot be repeated safely, so one that fails is lost.
 */
final class CallerBoards {
  private static final RateLimitedLog LOG = new RateLimitedLog(CallerBoards.class);
  private static final int DAYS = 7;
  private static final Duration LIFE = Duration.ofDays(DAYS + 1);
  private static final int KEPT_PER_DAY = 100;
  private static final int SHOWN = 10;
  private static final String SIGNED_IN = "principal:";
  private static final String ANONYMOUS = "anonymous:";

  /**
   * A newcomer to a full set starts at its lowest score, or it might never get in (Space-Saving).
   */
  private static final String INCREMENT =
      """
      local lowest = redis.call('ZREVRANGE', KEYS[1], ARGV[2] - 1, ARGV[2] - 1, 'WITHSCORES')[2] or 0
      for i = 3, #ARGV, 2 do
        redis.call('ZADD', KEYS[1], 'NX', lowest, ARGV[i])
        redis.call('ZINCRBY', KEYS[1], ARGV[i + 1], ARGV[i])
      end
      redis.call('ZREMRANGEBYRANK', KEYS[1], 0, -1 - ARGV[2])
      return redis.call('EXPIRE', KEYS[1], ARGV[1])
      """;

  private static final String NOTICE =
      """
      for i = 2, #ARGV do
        redis.call('PFADD', KEYS[1], ARGV[i])
      end
      return redis.call('EXPIRE', KEYS[1], ARGV[1])
      """;

  /** A script's reply has the same shape in both versions of the protocol. */
  private static final String SCORES = "return redis.call('ZRANGE', KEYS[1], 0, -1, 'WITHSCORES')";

  private final RedisLink redis;
  private final Mac mac;
  private final Room room;
  private Map<UsageSubject, Map<Visitor, Long>> unsent = new HashMap<>();

  /** {@code secret} is the same on all nodes, and keeps addresses from being guessed. */
  CallerBoards(RedisLink redis, String secret, long bufferBytes) {
    this.redis = redis;
    this.room = new Room(bufferBytes);
    try {
      this.mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(("callers " + secret).getBytes(UTF_8), mac.getAlgorithm()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  synchronized void add(UsageSubject subject, Tallies.Tally tally) {
    tally.forEachCaller(
        (visitor, uses) -> {
          if (unsent.getOrDefault(subject, Map.of()).containsKey(visitor)
              || room.take(Subjects.weight(subject.name()) + visitor.weight())) {
            unsent.computeIfAbsent(subject, key -> new HashMap<>()).merge(visitor, uses, Long::sum);
          } else {
            LOG.warn("full", "Some callers are not recorded: refcache.usage.buffer-mb is full.");
          }
        });
  }

  void write() {
    Map<Visitor, String> members = new HashMap<>();
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    var pipeline = new Pipeline(redis);
    for (var board : takeUnsent().entrySet()) {
      Request increment = RedisText.script(INCREMENT, key("top", today, board.getKey()));
      Request notice = RedisText.script(NOTICE, key("distinct", today, board.getKey()));
      increment.arg(LIFE.toSeconds()).arg(KEPT_PER_DAY);
      notice.arg(LIFE.toSeconds());
      for (var caller : board.getValue().entrySet()) {
        String member = members.computeIfAbsent(caller.getKey(), this::member);
        increment.arg(member).arg(caller.getValue().longValue());
        notice.arg(member);
      }
      pipeline.send(increment);
      pipeline.send(notice);
    }
    pipeline.await();
  }

  /** Null if Redis does not answer. */
  @Nullable CallerReport report(UsageSubject subject) {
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

  private static List<CallerReport.Top> top(Map<String, Long> sums) {
    return sums.entrySet().stream()
        .map(
            sum ->
                new CallerReport.Top(
                    sum.getKey().substring(sum.getKey().indexOf(':') + 1),
                    sum.getKey().startsWith(SIGNED_IN),
                    sum.getValue()))
        .sorted(
            comparingLong(CallerReport.Top::requests)
                .reversed()
                .thenComparing(CallerReport.Top::name))
        .limit(SHOWN)
        .toList();
  }

  private synchronized Map<UsageSubject, Map<Visitor, Long>> takeUnsent() {
    Map<UsageSubject, Map<Visitor, Long>> taken = unsent;
    unsent = new HashMap<>();
    room.clear();
    return taken;
  }

  private synchronized String member(Visitor visitor) {
    if (!visitor.principal().isEmpty()) {
      return SIGNED_IN + visitor.principal();
    }
    byte[] digest = mac.doFinal((visitor.address() + " " + visitor.userAgent()).getBytes(UTF_8));
    return ANONYMOUS + HexFormat.of().formatHex(digest, 0, 8);
  }

  private String key(String board, LocalDate day, UsageSubject subject) {
    return RedisText.key(redis, board + ":" + day + ":" + RedisText.of(subject));
  }
}
