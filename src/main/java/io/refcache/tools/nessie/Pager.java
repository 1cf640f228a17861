package io.refcache.tools.nessie;

import io.refcache.tools.MaintenanceException;
import java.io.IOException;

/**
 * Fetches the pages of one kind of listing. The API limits a page by its items, which may be of any
 * size. So a page of too many bytes is dropped unread, and asked for again with fewer items.
 */
final class Pager {
  private static final int MOST_BYTES = 2 << 20;

  private final NessieSource.Server server;
  private int items = Integer.MAX_VALUE;

  Pager(NessieSource.Server server) {
    this.server = server;
  }

  /** {@code path} ends in "?" or "&". One item may be of any size. */
  <T> T get(String path, int mostItems, Class<T> type) {
    while (true) {
      int asked = Math.min(items, mostItems);
      int mostBytes = asked == 1 ? Integer.MAX_VALUE : MOST_BYTES;
      byte[] page = server.get(path + "max-records=" + asked, mostBytes);
      if (page.length <= mostBytes) {
        if (asked < mostItems && page.length < MOST_BYTES / 4) {
          items = 2 * asked;
        }
        return parse(path, page, type);
      }
      items = Math.max(1, asked / 4);
    }
  }

  /** A document that has no pages. */
  <T> T whole(String path, Class<T> type) {
    return parse(path, server.get(path, Integer.MAX_VALUE), type);
  }

  private <T> T parse(String path, byte[] json, Class<T> type) {
    try {
      return SourceJson.read(json, type);
    } catch (IOException e) {
      throw new MaintenanceException(
          server.url() + path + " did not answer with the expected JSON.", e);
    }
  }
}
