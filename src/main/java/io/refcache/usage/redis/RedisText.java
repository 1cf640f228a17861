package io.refcache.usage.redis;

import static java.lang.Long.parseLong;

import com.google.common.base.Joiner;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageShare;
import io.refcache.model.usage.UsageSubject;
import io.refcache.model.usage.UsageTotal;
import io.refcache.model.usage.UsageTotal.Receipt;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The keys and values of usage in Redis. A value that does not parse is read as null. */
final class RedisText {
  /** A change to any format here takes a new number, so that two versions keep apart. */
  private static final String PREFIX = "usage1:";

  private static final Joiner WORDS = Joiner.on(' ');

  private RedisText() {}

  static String key(RedisLink redis, String rest) {
    return redis.key(PREFIX + rest);
  }

  /** One key only: a script on several is refused while their slot moves between shards. */
  static Request script(String source, String key) {
    return Request.cmd(Command.EVAL).arg(source).arg(1).arg(key);
  }

  static String of(UsageSubject subject) {
    return subject.kind() + ":" + subject.name();
  }

  static @Nullable UsageSubject subject(String text) {
    for (UsageSubject.Kind kind : UsageSubject.Kind.values()) {
      if (text.startsWith(kind + ":")) {
        return new UsageSubject(kind, text.substring(kind.name().length() + 1));
      }
    }
    return null;
  }

  static String of(long number, Usage usage) {
    return WORDS.join(
        number, usage.reads(), usage.commits(), usage.lastReadMillis(), usage.lastCommitMillis());
  }

  static @Nullable UsageShare share(UUID writer, String text) {
    String[] words = text.split(" ", -1);
    return words.length == 5
        ? orNull(() -> new UsageShare(writer, parseLong(words[0]), usage(words)))
        : null;
  }

  /** Begins with its time, by which a script keeps the newer of two. */
  static String of(UsageTotal total) {
    List<Object> words = new ArrayList<>(List.of(of(total.asOfMicros(), total.stored())));
    total
        .receipts()
        .forEach(
            (writer, held) ->
                words.add(WORDS.join(writer, held.batch(), held.reads(), held.commits())));
    return WORDS.join(words);
  }

  static @Nullable UsageTotal total(String text) {
    String[] words = text.split(" ", -1);
    return words.length >= 5 && (words.length - 5) % 4 == 0
        ? orNull(() -> new UsageTotal(usage(words), parseLong(words[0]), receipts(words)))
        : null;
  }

  static @Nullable UUID writer(String text) {
    return orNull(() -> UUID.fromString(text));
  }

  private static <T> @Nullable T orNull(Supplier<T> parser) {
    try {
      return parser.get();
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private static Map<UUID, Receipt> receipts(String[] words) {
    Map<UUID, Receipt> receipts = new HashMap<>();
    for (int i = 5; i < words.length; i += 4) {
      receipts.put(
          UUID.fromString(words[i]),
          new Receipt(parseLong(words[i + 1]), parseLong(words[i + 2]), parseLong(words[i + 3])));
    }
    return receipts;
  }

  private static Usage usage(String[] words) {
    return Usage.ofMillis(
        parseLong(words[1]), parseLong(words[2]), parseLong(words[3]), parseLong(words[4]));
  }
}
