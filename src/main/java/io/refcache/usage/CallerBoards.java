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
import org.projectnessie.model.ContentKey;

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

  private static final String INCREMENT =
      """
      for i = 3, #ARGV, 2 do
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

  private record Visit<S>(S subject, Visitor visitor) {}

  private final RedisLink redis;
  private final Mac mac;
  private final Tallies<Visit<String>> refs;
  private final Tallies<Visit<ContentKey>> tables;

  /** {@code secret} is the same on all nodes, and keeps addresses from being guessed. */
  CallerBoards(RedisLink redis, String secret, long bufferBytes) {
    this.redis = redis;
    this.refs = new Tallies<>(bufferBytes / 8, v -> Subjects.weight(v.subject()) + weight(v));
    this.tables = new Tallies<>(bufferBytes / 2, v -> Subjects.weight(v.subject()) + weight(v));
    try {
      this.mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(("callers " + secret).getBytes(UTF_8), mac.getAlgorithm()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Never blocks. */
  void count(@Nullable String ref, List<ContentKey> keys, Visitor visitor) {
    boolean fitted = ref == null || refs.add(new Visit<>(ref, visitor), false, 0);
    for (ContentKey key : keys) {
      fitted &= tables.add(new Visit<>(key, visitor), false, 0);
    }
    if (!fitted) {
      LOG.warn("full", "Some callers are not recorded: refcache.usage.buffer-mb is too small.");
    }
  }

  synchronized void write() {
    Map<Visitor, String> members = new HashMap<>();
    Map<UsageSubject, Map<String, Long>> boards = new HashMap<>();
    refs.drain(
        (visit, usage) ->
            boards
                .computeIfAbsent(UsageSubject.ref(visit.subject()), subject -> new HashMap<>())
                .merge(
                    members.computeIfAbsent(visit.visitor(), this::member),
                    usage.uses(),
                    Long::sum));
    tables.drain(
        (visit, usage) ->
            boards
                .computeIfAbsent(Subjects.table(visit.subject()), subject -> new HashMap<>())
                .merge(
                    members.computeIfAbsent(visit.visitor(), this::member),
                    usage.uses(),
                    Long::sum));
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    var pipeline = new Pipeline(redis);
    boards.forEach(
        (subject, board) -> {
          Request increment = RedisText.script(INCREMENT, key("top", today, subject));
          increment.arg(LIFE.toSeconds()).arg(KEPT_PER_DAY);
          board.forEach((member, requests) -> increment.arg(member).arg(requests.longValue()));
          pipeline.send(increment);
          Request notice = RedisText.script(NOTICE, key("distinct", today, subject));
          notice.arg(LIFE.toSeconds());
          board.keySet().forEach(notice::arg);
          pipeline.send(notice);
        });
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

  private String member(Visitor visitor) {
    if (!visitor.principal().isEmpty()) {
      return SIGNED_IN + visitor.principal();
    }
    byte[] digest = mac.doFinal((visitor.address() + " " + visitor.userAgent()).getBytes(UTF_8));
    return ANONYMOUS + HexFormat.of().formatHex(digest, 0, 8);
  }

  private String key(String board, LocalDate day, UsageSubject subject) {
    return RedisText.key(redis, board + ":" + day + ":" + RedisText.of(subject));
  }

  private static int weight(Visit<?> visit) {
    Visitor visitor = visit.visitor();
    return 96 + visitor.principal().length() + visitor.userAgent().length();
  }
}
