package io.refcache.usage.redis;

import io.refcache.cluster.redis.RedisLink;
import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageShare;
import io.refcache.model.usage.UsageSubject;
import io.refcache.model.usage.UsageTotal;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The keys and values of usage in Redis. A value that does not parse is read as null. */
final class RedisText {
  /** A change to any format here takes a new number, so that two releases keep apart. */
  private static final String PREFIX = "usage1:";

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
    return number
        + " "
        + usage.reads()
        + " "
        + usage.commits()
        + " "
        + usage.lastReadMillis()
        + " "
        + usage.lastCommitMillis();
  }

  static @Nullable UsageShare share(UUID writer, String text) {
    String[] words = text.split(" ", -1);
    try {
      return words.length == 5
          ? new UsageShare(writer, Long.parseLong(words[0]), usage(words))
          : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** Begins with its time, by which a script keeps the newer of two. */
  static String of(UsageTotal total) {
    var text = new StringBuilder(of(total.asOfMicros(), total.stored()));
    total
        .receipts()
        .forEach(
            (writer, receipt) -> {
              text.append(' ').append(writer).append(' ').append(receipt.batch());
              text.append(' ').append(receipt.reads()).append(' ').append(receipt.commits());
            });
    return text.toString();
  }

  static @Nullable UsageTotal total(String text) {
    String[] words = text.split(" ", -1);
    if (words.length < 5 || (words.length - 5) % 4 != 0) {
      return null;
    }
    try {
      Map<UUID, UsageTotal.Receipt> receipts = new HashMap<>();
      for (int i = 5; i < words.length; i += 4) {
        receipts.put(
            UUID.fromString(words[i]),
            new UsageTotal.Receipt(
                Long.parseLong(words[i + 1]),
                Long.parseLong(words[i + 2]),
                Long.parseLong(words[i + 3])));
      }
      return new UsageTotal(usage(words), Long.parseLong(words[0]), receipts);
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  static @Nullable UUID writer(String text) {
    try {
      return UUID.fromString(text);
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private static Usage usage(String[] words) {
    return Usage.ofMillis(
        Long.parseLong(words[1]),
        Long.parseLong(words[2]),
        Long.parseLong(words[3]),
        Long.parseLong(words[4]));
  }
}
