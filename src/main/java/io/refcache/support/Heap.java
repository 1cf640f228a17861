package io.refcache.support;

/**
 * Sizes the buffers that belong to no request, and so lie outside the {@link MemoryBudget}.
 * Together they must stay within about 8 % of the heap.
 */
public final class Heap {
  private Heap() {}

  /** The largest heap in bytes, divided by {@code divisor}, but no more than {@code most}. */
  public static int share(int divisor, int most) {
    return (int) Math.min(most, Runtime.getRuntime().maxMemory() / divisor);
  }
}
