package io.refcache.cluster.cache;

import io.refcache.support.telemetry.MissCause;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * Remembers, in four bytes each, why keys would be missing from a cache. A key may take another's
 * place, so it serves statistics only. It takes no memory before its first entry.
 */
public final class MissHistory {
  private static final List<MissCause> CAUSES = List.of(MissCause.values());
  private static final int CAUSE_BITS = 7;

  private final int length;
  private volatile @Nullable AtomicIntegerArray slots;

  /** Takes up to a hundredth of {@code cacheBytes}. */
  public MissHistory(long cacheBytes) {
    length = (int) Math.max(256, Math.min(cacheBytes / 400, 1 << 24));
  }

  public void put(int keyHash, MissCause cause) {
    AtomicIntegerArray present = slots;
    if (present == null) {
      slots = present = new AtomicIntegerArray(length);
    }
    present.lazySet(slotOf(keyHash), markOf(keyHash) | (CAUSES.indexOf(cause) + 1));
  }

  public MissCause get(int keyHash) {
    AtomicIntegerArray present = slots;
    int cause = present == null ? 0 : present.get(slotOf(keyHash)) ^ markOf(keyHash);
    return cause > 0 && cause <= CAUSE_BITS ? CAUSES.get(cause - 1) : MissCause.FIRST_USE;
  }

  public void clear() {
    slots = null;
  }

  private int slotOf(int keyHash) {
    return Math.floorMod(keyHash, length);
  }

  /** Multiplied, because similar names have hashes that differ only in the lowest bits. */
  private static int markOf(int keyHash) {
    return (keyHash * 0x9E3779B9) & ~CAUSE_BITS;
  }
}
