package io.refcache.cluster.cache.shared;

import com.google.common.collect.Lists;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.model.Hash;
import io.refcache.support.MemoryAccount;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One request's read of values, in rounds that are charged to its memory account beforehand. Sizes
 * are unknown at first, so a first round takes only the start of each value. Those that it cut off
 * are measured, and read again. After one timeout nothing more is asked.
 */
final class ValueReader {
  private record Wanted(Hash name, int bytes) {}

  /** Few enough to be answered well within one timeout. */
  private static final int READS_AT_ONCE = 128;

  private static final int FIRST_BYTES = 64 << 10;
  private static final int FIRST_BYTES_PER_VALUE = 8 << 10;
  private static final int LARGEST_VALUE_BYTES =
      Checksums.BYTES + WriteBehind.LARGEST_CONTENT_BYTES;

  /** Of the value that is being decoded. */
  private static final int COPIES = 2;

  private final RedisLink redis;
  private final Function<Hash, String> keys;
  private final BiConsumer<Hash, byte[]> receiver;
  private boolean timedOut;

  /** {@code receiver} gets each name that Redis answers for, with no bytes if it has no value. */
  ValueReader(RedisLink redis, Function<Hash, String> keys, BiConsumer<Hash, byte[]> receiver) {
    this.redis = redis;
    this.keys = keys;
    this.receiver = receiver;
  }

  void read(List<Hash> names) {
    for (List<Hash> some : Lists.partition(names, READS_AT_ONCE)) {
      int bytes = Math.max(FIRST_BYTES_PER_VALUE, FIRST_BYTES / some.size());
      List<Hash> cut = new ArrayList<>();
      fetch(
          some.stream().map(name -> new Wanted(name, bytes)).toList(),
          (name, start) -> {
            if (start.length < bytes) {
              receiver.accept(name, start);
            } else {
              cut.add(name);
            }
          });
      readWhole(cut);
    }
  }

  private void readWhole(List<Hash> names) {
    List<Wanted> measured = new ArrayList<>();
    ask(
        names,
        name -> Request.cmd(Command.STRLEN).arg(keys.apply(name)),
        (name, length) -> {
          // A range that ends at -1 would have no limit.
          long bytes = length == null ? 1 : Math.max(1, length.toLong());
          measured.add(new Wanted(name, (int) Math.min(bytes, LARGEST_VALUE_BYTES)));
        });
    for (int from = 0, to = 0; from < measured.size(); from = to) {
      int room = LARGEST_VALUE_BYTES;
      while (to < measured.size() && measured.get(to).bytes() <= room) {
        room -= measured.get(to++).bytes();
      }
      fetch(measured.subList(from, to), receiver);
    }
  }

  private void fetch(List<Wanted> round, BiConsumer<Hash, byte[]> values) {
    var sizes = round.stream().mapToInt(Wanted::bytes).summaryStatistics();
    long charge = timedOut ? 0 : sizes.getSum() + (long) COPIES * sizes.getMax();
    MemoryAccount memory = MemoryAccount.current();
    memory.charge(charge);
    try {
      ask(
          round,
          one ->
              Request.cmd(Command.GETRANGE).arg(keys.apply(one.name())).arg(0).arg(one.bytes() - 1),
          (one, value) -> values.accept(one.name(), value == null ? new byte[0] : value.toBytes()));
    } finally {
      memory.release(charge);
    }
  }

  private <T> void ask(
      List<T> items, Function<T, Request> command, BiConsumer<T, @Nullable Response> answers) {
    if (timedOut || items.isEmpty()) {
      return;
    }
    var replies = redis.callEach(items.stream().map(command).toList());
    for (int i = 0; i < items.size(); i++) {
      var reply = replies.get(i);
      if (!reply.isDone()) {
        timedOut = true;
      } else if (!reply.isCompletedExceptionally()) {
        answers.accept(items.get(i), reply.join());
      }
    }
  }
}
