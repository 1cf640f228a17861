package io.refcache.tools.disk;

import io.refcache.model.Hash;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A set of byte strings of any length, which cannot list them: it keeps 127 bits of each key's
 * SHA-256. Among a billion keys, the odds that any two share those are below 1 in 10^20, and a
 * secret salt keeps anyone from choosing such keys.
 *
 * <p>It is a hash table in a memory-mapped file, of 20 to 45 bytes a key. A key belongs to one
 * page, and when a page is full, all are split in two. It is fast while the operating system can
 * cache the file. Java cannot unmap a file, so the space comes back with the first garbage
 * collection that finds the set unused, or when the process ends.
 */
public final class DiskSet {
  private static final int LONGS_PER_PAGE = 512;
  private static final int PAGES_PER_MAPPING = 256;
  private static final int BYTES_PER_MAPPING = PAGES_PER_MAPPING * LONGS_PER_PAGE * Long.BYTES;
  private static final int RECENT_KEYS = 1 << 16;
  private static final int LONGEST_RECENT_KEY = 64;

  /** A slot is two longs. {@code first} is never {@link #FREE}, and picks the slot in the page. */
  private record Fingerprint(long first, long second) {}

  private static final long FREE = 0;
  private static final int PAGE_FULL = -1;

  private final TempFiles files;
  private final FileChannel file;
  private final List<LongBuffer> mappings = new ArrayList<>();
  private final MessageDigest sha256 = Hash.newDigest();
  private final byte[] salt = new byte[16];

  /** Members that were asked for lately. Comparing one is cheaper than a digest. */
  private final byte[][] recent = new byte[RECENT_KEYS][];

  private long size;

  public DiskSet(TempFiles files) {
    this.files = files;
    this.file = files.create();
    new SecureRandom().nextBytes(salt);
    extend();
  }

  /** Returns whether the key is new. */
  public boolean add(byte[] key) {
    int place = Arrays.hashCode(key) & (RECENT_KEYS - 1);
    if (Arrays.equals(recent[place], key)) {
      return false;
    }
    boolean isNew = insert(fingerprint(key));
    if (isNew) {
      size++;
    }
    if (key.length <= LONGEST_RECENT_KEY) {
      recent[place] = key.clone();
    }
    return isNew;
  }

  public boolean contains(byte[] key) {
    Fingerprint wanted = fingerprint(key);
    LongBuffer page = page(wanted.second());
    int slot = findSlot(page, wanted);
    return slot != PAGE_FULL && page.get(slot) != FREE;
  }

  public long size() {
    return size;
  }

  private Fingerprint fingerprint(byte[] key) {
    sha256.update(salt);
    var digest = ByteBuffer.wrap(sha256.digest(key));
    return new Fingerprint(digest.getLong() | 1, digest.getLong());
  }

  private boolean insert(Fingerprint key) {
    LongBuffer page = page(key.second());
    int slot = findSlot(page, key);
    if (slot == PAGE_FULL) {
      splitPages();
      return insert(key);
    }
    if (page.get(slot) != FREE) {
      return false;
    }
    page.put(slot, key.first()).put(slot + 1, key.second());
    return true;
  }

  /** The slot that holds the key, or else the free one that it would get. */
  private static int findSlot(LongBuffer page, Fingerprint key) {
    for (int step = 0; step < LONGS_PER_PAGE; step += 2) {
      int slot = (int) (key.first() + step) & (LONGS_PER_PAGE - 2);
      long first = page.get(slot);
      if (first == FREE || (first == key.first() && page.get(slot + 1) == key.second())) {
        return slot;
      }
    }
    return PAGE_FULL;
  }

  /** The page that the low bits of the number name. */
  private LongBuffer page(long number) {
    int page = (int) number & (mappings.size() * PAGES_PER_MAPPING - 1);
    return mappings
        .get(page / PAGES_PER_MAPPING)
        .slice(page % PAGES_PER_MAPPING * LONGS_PER_PAGE, LONGS_PER_PAGE);
  }

  /** Doubles the file. Each key stays in its page, or moves to that page's twin in the new half. */
  private void splitPages() {
    int oldMappings = mappings.size();
    for (int i = 0; i < oldMappings; i++) {
      extend();
    }
    var slots = new long[LONGS_PER_PAGE];
    var blank = new long[LONGS_PER_PAGE];
    for (int page = 0; page < oldMappings * PAGES_PER_MAPPING; page++) {
      page(page).get(0, slots).put(0, blank);
      for (int slot = 0; slot < LONGS_PER_PAGE; slot += 2) {
        if (slots[slot] != FREE) {
          insert(new Fingerprint(slots[slot], slots[slot + 1]));
        }
      }
    }
  }

  /**
   * Writes zeros first: a full disk is then an exception here, and not a fault at a later write.
   */
  private void extend() {
    try {
      long start = file.position();
      var zeros = ByteBuffer.allocate(LONGS_PER_PAGE * Long.BYTES);
      for (int page = 0; page < PAGES_PER_MAPPING; page++) {
        for (zeros.clear(); zeros.hasRemaining(); ) {
          file.write(zeros);
        }
      }
      mappings.add(
          file.map(FileChannel.MapMode.READ_WRITE, start, BYTES_PER_MAPPING)
              .order(ByteOrder.nativeOrder())
              .asLongBuffer());
    } catch (IOException e) {
      throw files.failure(e);
    }
  }
}
