package io.refcache.tools.nessie;

import java.util.Optional;

/**
 * Fetches the pages of one kind of listing. The API limits a page by its items, which may be of any
 * size. So a page of too many bytes is dropped unread, and asked for again with fewer items.
 */
final class Pager {
  private static final int MOST_BYTES = 2 << 20;

  private final JsonApiClient server;
  private int items = Integer.MAX_VALUE;

  Pager(JsonApiClient server) {
    this.server = server;
  }

  /** {@code path} ends in "?" or "&". One item may be of any size. */
  <T> T get(String path, int mostItems, Class<T> type) {
    while (true) {
      int asked = Math.min(items, mostItems);
      Optional<JsonApiClient.Answer<T>> page =
          server.get(
              path + "max-records=" + asked, type, asked == 1 ? Integer.MAX_VALUE : MOST_BYTES);
      if (page.isPresent()) {
        if (asked < mostItems && page.get().bytes() < MOST_BYTES / 4) {
          items = 2 * asked;
        }
        return page.get().value();
      }
      items = Math.max(1, asked / 4);
    }
  }
}
